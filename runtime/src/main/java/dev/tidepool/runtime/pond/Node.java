package dev.tidepool.runtime.pond;

import dev.tidepool.Answer;
import dev.tidepool.Aql;
import dev.tidepool.Consumers;
import dev.tidepool.Event;
import dev.tidepool.Fish;
import dev.tidepool.Metadata;
import dev.tidepool.NewEvent;
import dev.tidepool.OffsetMap;
import dev.tidepool.Order;
import dev.tidepool.Pond;
import dev.tidepool.Query;
import dev.tidepool.Subscription;
import dev.tidepool.Swarm;
import dev.tidepool.Twins;
import dev.tidepool.Where;
import dev.tidepool.runtime.aql.Engine;
import dev.tidepool.runtime.aql.typed.TypedQuery;
import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.consumers.ConsumerRegistry;
import dev.tidepool.runtime.delivery.Alarms;
import dev.tidepool.runtime.delivery.EventFeed;
import dev.tidepool.runtime.delivery.Feeds;
import dev.tidepool.runtime.delivery.Replies;
import dev.tidepool.runtime.folding.StateDigest;
import dev.tidepool.runtime.horizon.Breaks;
import dev.tidepool.runtime.horizon.Ground;
import dev.tidepool.runtime.horizon.Membership;
import dev.tidepool.runtime.horizon.Settled;
import dev.tidepool.runtime.host.Host;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.log.Draft;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.log.Mender;
import dev.tidepool.runtime.replication.SwarmView;
import dev.tidepool.runtime.routing.Router;
import dev.tidepool.runtime.twins.FishReports;
import dev.tidepool.runtime.twins.Habitat;
import dev.tidepool.runtime.twins.Idlers;
import dev.tidepool.runtime.twins.Settings;
import dev.tidepool.runtime.twins.TwinRegistry;
import dev.tidepool.runtime.twins.Watchdog;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pond on any {@link Host}. */
public final class Node implements Pond {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);
  private static final long PATIENCE_SECONDS = 5;

  private final Host host;
  private final EventLog log;
  private final Habitat habitat;
  private final Engine aql;
  private final ConsumerRegistry consumers;
  private final FishReports fishReports;
  private final Membership membership;
  private final NodeSwarm swarm;
  private final Map<String, TwinRegistry<?, ?>> registries = new LinkedHashMap<>();

  private final List<Runnable> beforeClose = new CopyOnWriteArrayList<>();
  private final List<Runnable> afterClose = new CopyOnWriteArrayList<>();
  private final ReentrantLock closing = new ReentrantLock();

  private volatile boolean closed;

  public Node(Host host, EventLog log, Settings settings) {
    this.host = host;
    this.log = log;
    var ground =
        Ground.of(
            log,
            host.clock(),
            host.writer(),
            new Problems(host.clock()),
            host::schedule,
            host.random());
    LogWriter writer = ground.writer();
    var router = new Router(log.identity(), log.end());
    writer.onShown(router::committed);
    Settled settled = ground.settled();
    var breaks = new Breaks(settled, ground.problems());
    writer.onShown(breaks);
    habitat =
        new Habitat(
            host,
            settings,
            log,
            writer,
            router,
            new Feeds(host, log, router),
            new Watchdog(host, settings.reducerTimeout()),
            new Idlers(host, settings.sleepAfter()),
            settled,
            new Alarms(settled),
            ground.problems());
    aql = new Engine(log, router, ground.clock());
    writer.onFailure(problems());
    membership = new Membership(ground, settings.enrolment());
    consumers = new ConsumerRegistry(habitat, membership::followTime);
    fishReports = new FishReports(habitat, membership::describeFish);
    swarm = new NodeSwarm(habitat.feeds(), membership, breaks, settings.enrolment().inSwarm());
    membership.start();
  }

  public Engine aql() {
    return aql;
  }

  public EventLog log() {
    return log;
  }

  public LogWriter writer() {
    return habitat.writer();
  }

  public Mender mender() {
    return membership.ground().mender();
  }

  public Settled settled() {
    return habitat.settled();
  }

  public Problems problems() {
    return habitat.problems();
  }

  public Membership membership() {
    return membership;
  }

  public SwarmView links() {
    return swarm.links();
  }

  public void joined(SwarmView view) {
    swarm.joined(view);
  }

  @Override
  public Swarm swarm() {
    return swarm;
  }

  /** For what feeds on the node, such as its replication. */
  public void beforeClose(Runnable stop) {
    beforeClose.add(stop);
  }

  /** For what the node stands on: its host and its store. */
  public void afterClose(Runnable stop) {
    afterClose.add(stop);
  }

  @Override
  public String nodeId() {
    return log.nodeId();
  }

  @Override
  public CompletableFuture<List<Metadata>> publish(List<NewEvent> batch) {
    checkOpen();
    List<Draft> drafts = Payloads.drafts(habitat.settings().appId(), batch);
    return Replies.following(host, writer().publish(drafts), stored -> stored);
  }

  @Override
  public CompletableFuture<Metadata> publish(NewEvent event) {
    checkOpen();
    Draft draft = Payloads.draft(habitat.settings().appId(), event);
    return Replies.following(host, writer().publish(List.of(draft)), stored -> stored.get(0));
  }

  @Override
  public OffsetMap offsets() {
    return log.offsets();
  }

  @Override
  public <E> Stream<Event<E>> query(Query<E> query) {
    checkOpen();
    return Queries.run(log, query);
  }

  @Override
  public <T> Stream<Answer<T>> answers(Aql<T> query) {
    return new TypedQuery<>(aql, query, habitat.settings().appId()).answers();
  }

  @Override
  public <T> Subscription subscribe(Aql<T> query, Consumer<? super Answer<T>> consumer) {
    return new TypedQuery<>(aql, query, habitat.settings().appId())
        .subscribe(habitat.feeds(), consumer);
  }

  @Override
  public <E> Flow.Publisher<Event<E>> events(Where<E> where, OffsetMap after) {
    return habitat.feeds().publisher(where, after);
  }

  @Override
  public <E> Subscription subscribe(
      Where<E> where, OffsetMap after, Consumer<? super Event<E>> consumer) {
    EventFeed<E> feed = habitat.feeds().open(where, after, consumer::accept);
    feed.request(Long.MAX_VALUE);
    return feed;
  }

  @Override
  @SuppressWarnings("unchecked") // The same fish has the same state type.
  public synchronized <S> Twins<S> register(Fish<S, ?> fish) {
    checkOpen();
    TwinRegistry<?, ?> registry =
        registries.computeIfAbsent(fish.type().name(), name -> fishReports.newRegistry(fish));
    if (!isSame(fish, registry.fish())) {
      throw new IllegalArgumentException(
          "Another fish (%s) is already registered as \"%s\". Keep the Twins that register returned, or choose another name."
              .formatted(registry.fish().getClass().getName(), fish.type().name()));
    }
    if (fish.order() == Order.TIME) membership.followTime();
    return (Twins<S>) registry;
  }

  @Override
  public Consumers consumers() {
    return consumers;
  }

  /** A second caller waits until the first has finished. */
  @Override
  public void close() {
    if (!closing.tryLock()) {
      try {
        closing.lockInterruptibly();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return;
      }
    }
    try {
      closeOnce();
    } finally {
      closing.unlock();
    }
  }

  private void closeOnce() {
    if (closed) return;
    // First, so that a handler that is at work can still use the pond.
    consumers.close(Duration.ofSeconds(PATIENCE_SECONDS));
    List<TwinRegistry<?, ?>> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(registries.values());
    }
    try {
      beforeClose.forEach(Runnable::run);
      membership.close();
      writer().close();
      swarm.close();
      habitat.feeds().close();
      aql.close();
      awaitLastSnapshots(all.stream().flatMap(registry -> registry.close().stream()).toList());
    } finally {
      afterClose.forEach(Runnable::run);
    }
  }

  private void awaitLastSnapshots(List<CompletableFuture<Boolean>> twins) {
    try {
      for (CompletableFuture<Boolean> asleep : twins)
        asleep.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      LOG.warn("Closing without a twin that is still busy. It will replay from an older snapshot.");
    }
  }

  private void checkOpen() {
    if (closed) throw Replies.pondClosed();
  }

  private static boolean isSame(Fish<?, ?> a, Fish<?, ?> b) {
    return a.equals(b)
        || (a.getClass() == b.getClass() && StateDigest.fieldsOf(a.getClass()).isEmpty());
  }
}
