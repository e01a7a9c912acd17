package dev.tidepool.simulation;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.host.Host;
import dev.tidepool.runtime.host.Mailbox;
import dev.tidepool.runtime.host.SnapshotStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/**
 * What one run of a node has in place of threads. Each piece of work starts after a short random
 * delay, so that seeds also differ in how the node's parts interleave.
 */
final class SimulatedHost implements Host, SnapshotStore {
  private static final int MAX_DELAY_MICROS = 100;

  /** A timer this short is a pause within a job. Longer ones are housekeeping. */
  private static final Duration MAX_PAUSE = Duration.ofSeconds(1);

  private final Timeline timeline;
  private final Clock clock;
  private final Random random;
  private final Map<String, byte[]> snapshots;
  private final Mailbox<Runnable> writer;
  private boolean running = true;

  /** The snapshots are on the node's disk, and outlive this run. */
  SimulatedHost(Timeline timeline, Clock clock, Random random, Map<String, byte[]> snapshots) {
    this.timeline = timeline;
    this.clock = clock;
    this.random = random;
    this.snapshots = snapshots;
    this.writer =
        spawn(
            commit -> {
              commit.run();
              return true;
            });
  }

  /** Nothing of this run happens any more. */
  void halt() {
    running = false;
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public RandomGenerator random() {
    return random;
  }

  @Override
  public Executor writer() {
    return writer::tell;
  }

  @Override
  public Executor callbacks() {
    return this::soon;
  }

  @Override
  public void schedule(Duration delay, Runnable task) {
    if (delay.compareTo(MAX_PAUSE) <= 0) after(delay.toNanos(), task);
    else timeline.timer(delay.toNanos(), whileRunning(task));
  }

  @Override
  public <M> Mailbox<M> spawn(Mailbox.Receiver<M> receiver) {
    return new Actor<>(receiver);
  }

  @Override
  public SnapshotStore snapshots() {
    return this;
  }

  @Override
  public CompletableFuture<Optional<byte[]>> load(String key) {
    CompletableFuture<Optional<byte[]>> loaded = newFuture();
    soon(() -> loaded.complete(Optional.ofNullable(snapshots.get(key))));
    return loaded;
  }

  @Override
  public void save(String key, byte[] snapshot) {
    snapshots.put(key, snapshot);
  }

  @Override
  public <T> CompletableFuture<T> newFuture() {
    return new SimulatedFuture<>(timeline);
  }

  void soon(Runnable task) {
    after(1_000L * (1 + random.nextInt(MAX_DELAY_MICROS)), task);
  }

  void after(long nanos, Runnable task) {
    timeline.work(nanos, whileRunning(task));
  }

  private Runnable whileRunning(Runnable task) {
    return () -> {
      if (running) task.run();
    };
  }

  private final class Actor<M> implements Mailbox<M> {
    private final Receiver<M> receiver;
    private final Queue<M> messages = new ArrayDeque<>(1);
    private boolean stopped;

    Actor(Receiver<M> receiver) {
      this.receiver = receiver;
    }

    @Override
    public void tell(M message) {
      if (stopped) return;
      messages.add(message);
      if (messages.size() == 1) soon(this::takeTurn);
    }

    /** The message stays queued while it is handled, so that no second turn can start meanwhile. */
    private void takeTurn() {
      stopped = !receiver.receive(messages.element());
      messages.remove();
      if (!stopped && !messages.isEmpty()) soon(this::takeTurn);
    }
  }
}
