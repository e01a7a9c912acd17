package dev.tidepool.runtime.consumers;

import dev.tidepool.ConsumerStatus;
import dev.tidepool.Consumers;
import dev.tidepool.Delivery;
import dev.tidepool.DurableConsumer;
import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Pond;
import dev.tidepool.Subscription;
import dev.tidepool.Where;
import dev.tidepool.runtime.delivery.Replies;
import dev.tidepool.runtime.log.DamagedLogException;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.Scan;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.store.StorageException;
import dev.tidepool.runtime.twins.Habitat;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's consumers: every name's cursor, and its current run. */
public final class ConsumerRegistry implements Consumers {
  private static final Logger LOG = LoggerFactory.getLogger(ConsumerRegistry.class);
  private static final Horizon EVERYTHING = new Horizon(Long.MAX_VALUE, Long.MAX_VALUE);

  private final Habitat habitat;
  private final Runnable followTime;
  private final Map<Long, KeptCursor> cursors = new LinkedHashMap<>();
  private final Map<String, Courier<?>> runs = new LinkedHashMap<>();
  private boolean closed;

  /** A node that is alone settles no time until {@code followTime} has run. */
  public ConsumerRegistry(Habitat habitat, Runnable followTime) {
    this.followTime = followTime;
    this.habitat = habitat;
  }

  @Override
  public synchronized <E> Subscription startInBatches(
      DurableConsumer<E> consumer, int maxEvents, Handler<? super List<Delivery<E>>> handler) {
    if (maxEvents < 1 || maxEvents > Pond.MAX_BATCH_EVENTS) {
      throw new IllegalArgumentException(
          "A batch holds from 1 to %d events, not %d.".formatted(Pond.MAX_BATCH_EVENTS, maxEvents));
    }
    String name = consumer.name();
    checkStopped(name);
    KeptCursor cursor = cursorOf(consumer);
    Courier<?> earlier = runs.get(name);
    var run =
        new Courier<>(
            habitat,
            consumer,
            maxEvents,
            handler,
            cursor,
            earlier == null ? CompletableFuture.completedFuture(true) : earlier.over());
    if (cursor.row() == null) create(cursor, consumer);
    runs.put(name, run);
    Replies.when(run.over(), unused -> forget(name, run), error -> forget(name, run));
    if (consumer.order() == Order.TIME) followTime.run();
    run.start();
    return run;
  }

  @Override
  public List<ConsumerStatus> list() {
    return rows().stream()
        .map(this::statusOf)
        .sorted(Comparator.comparing(ConsumerStatus::name))
        .toList();
  }

  @Override
  public synchronized CompletableFuture<Boolean> delete(String name) {
    checkStopped(name);
    long key = KeptCursor.keyOf(name);
    KeptCursor intact = intactCursor(key);
    if (intact != null && intact.row() == null)
      return Replies.following(
          habitat.host(), CompletableFuture.completedFuture(false), none -> none);
    KeptCursor cursor = cursors.computeIfAbsent(key, damaged -> new KeptCursor(habitat, key, null));
    return Replies.following(habitat.host(), cursor.replace(null), unused -> true);
  }

  /** Ends all runs, and gives the handlers that are at work some time to confirm what they have. */
  public void close(Duration patience) {
    List<Courier<?>> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(runs.values());
    }
    all.forEach(Courier::close);
    try {
      CompletableFuture.allOf(
              all.stream()
                  .filter(run -> !run.isCaller())
                  .map(Courier::over)
                  .toArray(CompletableFuture<?>[]::new))
          .get(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      LOG.warn(
          "Closing without a consumer that is still busy. It will be given that delivery again.");
    }
    synchronized (this) {
      cursors.values().forEach(KeptCursor::saveIfMoved);
    }
  }

  private void checkStopped(String name) {
    if (closed) throw Replies.pondClosed();
    if (running(name).isPresent()) {
      throw new IllegalStateException(
          "The consumer \"%s\" is running. Close its subscription first.".formatted(name));
    }
  }

  private synchronized Optional<Courier<?>> running(String name) {
    return Optional.<Courier<?>>ofNullable(runs.get(name)).filter(run -> !run.hasEnded());
  }

  private synchronized void forget(String name, Courier<?> run) {
    runs.remove(name, run);
  }

  private KeptCursor cursorOf(DurableConsumer<?> consumer) {
    String name = consumer.name();
    KeptCursor cursor = intactCursor(KeptCursor.keyOf(name));
    if (cursor == null) {
      throw new IllegalStateException(
          "The cursor of the consumer \"%s\" is damaged. Restore a backup, or delete the consumer to have it start afresh."
              .formatted(name));
    }
    KeptCursor.Row row = cursor.row();
    Terms terms = Terms.of(consumer);
    if (row != null && !row.terms().equals(terms)) {
      throw new IllegalArgumentException(
          "The consumer \"%s\" has a cursor for %s, and now asks for %s. Choose another name, or delete it to have it start afresh."
              .formatted(name, row.terms().describe(), terms.describe()));
    }
    return cursor;
  }

  private @Nullable KeptCursor intactCursor(long key) {
    try {
      return cursors.computeIfAbsent(key, unused -> KeptCursor.load(habitat, key));
    } catch (StorageException e) {
      habitat.problems().accept("A consumer's cursor cannot be read. " + e.getMessage());
      return null;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A save that fails is made again.
  private void create(KeptCursor cursor, DurableConsumer<?> consumer) {
    Terms terms = Terms.of(consumer);
    long now = presentIn(terms.order());
    LogView log = habitat.log().view();
    Metadata last = null;
    if (consumer.startsNow() && terms.isSettled()) {
      Metadata limit = Scan.justBefore(now, terms.order());
      StoredEvent newest =
          log.read(
                  Scan.of(consumer.where().selection(), terms.order())
                      .backwards()
                      .startingAt(limit))
              .next();
      if (newest != null) last = newest.meta();
    }
    cursor.replace(new KeptCursor.Row(terms, Place.at(consumer.startsNow() ? log.end() : 0, last)));
  }

  /** The horizon, but a node that is alone may never have had cause to settle its past in time. */
  private long presentIn(Order order) {
    long settled = habitat.settled().horizon().rank(order);
    if (order == Order.LOG || habitat.settings().enrolment().inSwarm()) return settled;
    return Math.max(settled, habitat.host().clock().wallMicros() + 1);
  }

  private synchronized List<KeptCursor.Row> rows() {
    if (closed) throw Replies.pondClosed();
    KeptCursor.storedKeys(habitat.log()).forEach(this::intactCursor);
    return cursors.values().stream().flatMap(cursor -> Stream.ofNullable(cursor.row())).toList();
  }

  private ConsumerStatus statusOf(KeptCursor.Row row) {
    Terms terms = row.terms();
    Place place = row.place();
    Optional<Courier<?>> run = running(terms.name());
    return new ConsumerStatus(
        terms.name(),
        terms.kind(),
        terms.order(),
        terms.selection(),
        run.isPresent(),
        place.delivered(),
        lagOf(terms, place),
        place.skipped(),
        Optional.ofNullable(place.lastSkip()),
        run.flatMap(Courier::failure));
  }

  private long lagOf(Terms terms, Place place) {
    var owed = new Backlog(terms, Where.parse(terms.selection()).selection(), place);
    long lag = 0;
    try {
      owed.begin(EVERYTHING, habitat.log().view(), 0);
      while (lag < ConsumerStatus.MAX_LAG && owed.next() != null) lag++;
      return lag;
    } catch (DamagedLogException e) {
      // The consumer has yet to get past that, and its status is needed all the more.
      return lag + 1;
    }
  }
}
