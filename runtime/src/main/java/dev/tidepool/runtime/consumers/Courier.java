package dev.tidepool.runtime.consumers;

import static java.util.Objects.requireNonNull;

import dev.tidepool.ConsumerStatus;
import dev.tidepool.Consumers;
import dev.tidepool.Delivery;
import dev.tidepool.DurableConsumer;
import dev.tidepool.runtime.delivery.Ongoing;
import dev.tidepool.runtime.delivery.Replies;
import dev.tidepool.runtime.log.DamagedLogException;
import dev.tidepool.runtime.twins.Habitat;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One run of a consumer. It reads no further than the batch that its handler has yet to confirm.
 */
final class Courier<E> extends Ongoing {
  private static final int EVENTS_PER_TURN = 1_024;

  private final KeptCursor cursor;
  private final Consumers.Handler<? super List<Delivery<E>>> handler;
  private final Retries retries;
  private final Batches<E> batches;
  private final CompletableFuture<Boolean> earlierRuns;
  private final CompletableFuture<Boolean> over = new CompletableFuture<>();
  private volatile boolean pausing = true;
  private @Nullable Thread worker;

  // Only turns touch these.
  private @Nullable Place place;
  private Batches.@Nullable Batch<E> unconfirmed;

  /** It starts with {@link #start}, but not while a handler of an earlier run is still at work. */
  Courier(
      Habitat habitat,
      DurableConsumer<E> consumer,
      int maxEvents,
      Consumers.Handler<? super List<Delivery<E>>> handler,
      KeptCursor cursor,
      CompletableFuture<Boolean> earlierRuns) {
    super(habitat.host());
    this.cursor = cursor;
    this.handler = requireNonNull(handler);
    this.earlierRuns = earlierRuns;
    retries = new Retries(consumer, habitat);
    batches = new Batches<>(habitat, consumer, maxEvents, this::signal);
  }

  void start() {
    Replies.when(earlierRuns, unused -> resume(), this::fail);
  }

  /** Completes once it has ended, and no handler of this run or an earlier one is at work. */
  CompletableFuture<Boolean> over() {
    return over;
  }

  Optional<ConsumerStatus.Failure> failure() {
    return retries.failure();
  }

  synchronized boolean isCaller() {
    return Thread.currentThread().equals(worker);
  }

  @Override
  protected void takeTurn() {
    if (pausing || !enter()) return;
    try {
      deliverSome();
    } catch (Throwable thrown) { // Errors too: whatever it was, the event is still owed.
      if (!hasEnded()) {
        pausing = true;
        Duration pause = retries.failed(thrown);
        if (thrown instanceof DamagedLogException damage) damage.whenMended(this::resume);
        else host.schedule(pause, this::resume);
      }
    } finally {
      leave();
    }
  }

  @Override
  protected void release() {
    batches.close();
    finishIfIdle();
  }

  private void deliverSome() throws Exception {
    for (int events = 0; events < EVENTS_PER_TURN && !hasEnded(); ) {
      Place from = requireNonNull(place);
      Batches.Batch<E> batch = unconfirmed != null ? unconfirmed : batches.next(from);
      unconfirmed = batch;
      if (batch == null) {
        retries.over();
        return;
      }
      if (hasEnded()) return;
      if (!batch.deliveries().isEmpty()) handler.handle(batch.deliveries());
      unconfirmed = null;
      place = batch.after();
      cursor.move(from, batch.after());
      retries.over();
      events += batch.events();
    }
    signal();
  }

  private void resume() {
    pausing = false;
    signal();
  }

  private synchronized boolean enter() {
    if (hasEnded()) return false;
    // Read no sooner, since an earlier run may have confirmed one more batch.
    if (place == null) place = requireNonNull(cursor.row()).place();
    worker = Thread.currentThread();
    return true;
  }

  private void leave() {
    synchronized (this) {
      worker = null;
    }
    finishIfIdle();
  }

  private void finishIfIdle() {
    synchronized (this) {
      if (worker != null || !hasEnded()) return;
    }
    retries.over();
    cursor.saveIfMoved();
    Replies.when(earlierRuns, over::complete, over::completeExceptionally);
  }
}
