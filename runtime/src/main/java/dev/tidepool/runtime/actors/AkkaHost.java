package dev.tidepool.runtime.actors;

import akka.Done;
import akka.actor.ActorSystem;
import akka.actor.Cancellable;
import akka.actor.ClassicActorSystemProvider;
import akka.actor.CoordinatedShutdown;
import akka.actor.ExtendedActorSystem;
import akka.actor.LightArrayRevolverScheduler;
import akka.actor.typed.ActorRef;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.Adapter;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.host.Host;
import dev.tidepool.runtime.host.Mailbox;
import dev.tidepool.runtime.host.SnapshotStore;
import dev.tidepool.runtime.store.SnapshotFile;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hosts a node on real threads, in an actor system of its own or in the user's. */
public final class AkkaHost implements Host, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AkkaHost.class);
  private static final AtomicInteger NUMBERS = new AtomicInteger();
  private static final long ADJUST_EVERY_MILLIS = 25;
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Duration FLUSH_PATIENCE = Duration.ofSeconds(30);

  /** A caller that spawns faster than actors are born waits, so that the backlog stays small. */
  private static final int MAX_UNBORN = 4_096;

  private final String name = "tidepool" + NUMBERS.incrementAndGet();
  private final RandomGenerator random = new SecureRandom();
  private final Threads writerThread = new Threads("writer", true);
  private final ExecutorService writer = Executors.newSingleThreadExecutor(writerThread);
  // The one thread that is no daemon: a program lives as long as its pond is open.
  private final Threads timerThread = new Threads("timer", false);
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, timerThread, new ThreadPoolExecutor.DiscardPolicy());
  private final ElasticPool pool = new ElasticPool(new Threads("worker", true));
  private final Semaphore unborn = new Semaphore(MAX_UNBORN);
  private final CompletableFuture<Done> nurseryStopped = new CompletableFuture<>();
  private final ActorSystem system;
  private final boolean ownsSystem;
  private final ActorRef<Nursery.Command> nursery;
  private final AkkaSnapshots snapshots;
  private final HeapGauge heap = new HeapGauge();
  private @Nullable Cancellable shutdownTask;
  private volatile Runnable onSystemGone = () -> {};

  /** With no system given, it starts one. */
  @SuppressWarnings("FutureReturnValueIgnored") // The timer's tasks end with the timer.
  public AkkaHost(@Nullable ClassicActorSystemProvider given, Path snapshotFile) {
    ownsSystem = given == null;
    system = given == null ? Systems.start(name, pool) : given.classicSystem();
    String dispatcher = name + "-dispatcher";
    Systems.addDispatcher(system, dispatcher, pool);
    Props props = DispatcherSelector.fromConfig(dispatcher);
    nursery =
        Adapter.toTyped(system)
            .systemActorOf(Nursery.create(props, this::onNurseryStopped), name, props);
    snapshots =
        new AkkaSnapshots(
            (ExtendedActorSystem) system, name, dispatcher, new SnapshotFile(snapshotFile), pool);
    timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    timer.scheduleWithFixedDelay(pool::adjust, 0, ADJUST_EVERY_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** A pond cannot outlive the user's system, so that closes it on its own way down. */
  public void beforeSystemEnds(Runnable close) {
    if (ownsSystem) return;
    // A system may be set up to end without a coordinated shutdown.
    onSystemGone = close;
    shutdownTask =
        CoordinatedShutdown.get(system)
            .addCancellableTask(
                CoordinatedShutdown.PhaseServiceStop(),
                name,
                () -> CompletableFuture.runAsync(close, pool).thenApply(closed -> Done.done()));
  }

  @Override
  public Clock clock() {
    return Clock.SYSTEM;
  }

  @Override
  public RandomGenerator random() {
    return random;
  }

  @Override
  public Executor writer() {
    return task -> {
      try {
        writer.execute(task);
      } catch (RejectedExecutionException closed) {
        task.run();
      }
    };
  }

  @Override
  public Executor callbacks() {
    return pool;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // It only hands the task over.
  public void schedule(Duration delay, Runnable task) {
    timer.schedule(
        () -> pool.execute(task), TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
  }

  @Override
  public <M> Mailbox<M> spawn(Mailbox.Receiver<M> receiver) {
    var twin = new TwinActor<>(receiver);
    unborn.acquireUninterruptibly();
    nursery.tell(new Nursery.Spawn(twin, unborn::release));
    return twin;
  }

  @Override
  public SnapshotStore snapshots() {
    return snapshots;
  }

  @Override
  public boolean isShortOfMemory() {
    return heap.wasFullAtLastCollection();
  }

  @Override
  public <T> CompletableFuture<T> newFuture() {
    return new CompletableFuture<>();
  }

  @Override
  public void close() {
    onSystemGone = () -> {};
    if (shutdownTask != null) shutdownTask.cancel();
    await(CompletableFuture.anyOf(snapshots.flush(), nurseryStopped), FLUSH_PATIENCE);
    nursery.tell(new Nursery.Stop());
    if (ownsSystem) system.terminate();
    await(ownsSystem ? system.getWhenTerminated().toCompletableFuture() : nurseryStopped, PATIENCE);
    if (ownsSystem) stopScheduler();
    snapshots.close();
    writerThread.stop(writer, PATIENCE);
    pool.stop(PATIENCE);
    timerThread.stop(timer, PATIENCE);
  }

  private void onNurseryStopped() {
    unborn.release(Integer.MAX_VALUE / 2);
    pool.execute(onSystemGone);
    nurseryStopped.complete(Done.done());
  }

  /** Akka stops it only once every actor has, which a hung reducer prevents, and does not wait. */
  private void stopScheduler() {
    if (system.scheduler() instanceof LightArrayRevolverScheduler scheduler) scheduler.close();
    Threads.join(
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith(name + "-"))
            .toList(),
        PATIENCE);
  }

  private static void await(CompletableFuture<?> step, Duration patience) {
    try {
      step.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      LOG.warn("Closing without waiting longer for an actor that is still busy.");
    }
  }
}
