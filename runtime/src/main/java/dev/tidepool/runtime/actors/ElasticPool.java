package dev.tidepool.runtime.actors;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A thread per core, and one more for each that a user's code is holding up. So a blocked observer
 * or a reducer that never returns delays the other tasks by a few rounds of {@link #adjust}, and no
 * more.
 */
final class ElasticPool extends ThreadPoolExecutor {
  private static final int BASE_THREADS = Math.max(2, Runtime.getRuntime().availableProcessors());
  private static final int MAX_THREADS = 4_096;

  private static final int SHRINK_AFTER_ROUNDS = 200;

  private final Threads threads;
  private int roomyRounds;
  private int mostWanted;
  private final Map<Thread, Worker> workers = new ConcurrentHashMap<>();
  private final ThreadLocal<Worker> current = ThreadLocal.withInitial(this::enlist);

  private enum Condition {
    FREE,
    /** Long in one task, and using its core. */
    BUSY,
    BLOCKED
  }

  private static final class Worker {
    private static final int LONG_ROUNDS = 4;

    /** Odd during a task. */
    final AtomicLong beats = new AtomicLong();

    private long beatsSeen;
    private int rounds;
    private boolean inNativeCall;

    Condition inspect(Thread thread) {
      long now = beats.getAcquire();
      rounds = now == beatsSeen ? rounds + 1 : 0;
      beatsSeen = now;
      Thread.State state = thread.getState();
      if (now % 2 == 0) return Condition.FREE;
      if (state != Thread.State.RUNNABLE && (state != Thread.State.BLOCKED || rounds > 0))
        return Condition.BLOCKED;
      if (rounds < LONG_ROUNDS) return Condition.FREE;
      // A thread that waits for a socket or a pipe calls itself runnable.
      if (rounds == LONG_ROUNDS)
        inNativeCall =
            Arrays.stream(thread.getStackTrace())
                .limit(1)
                .anyMatch(StackTraceElement::isNativeMethod);
      return inNativeCall ? Condition.BLOCKED : Condition.BUSY;
    }
  }

  ElasticPool(Threads threads) {
    // After shutdown a task runs where it was submitted, so that no future is left open.
    super(
        BASE_THREADS,
        MAX_THREADS,
        5,
        TimeUnit.SECONDS,
        new LinkedBlockingQueue<>(),
        threads,
        (task, pool) -> task.run());
    this.threads = threads;
    allowCoreThreadTimeOut(true);
  }

  /** Call it every few tens of milliseconds, from one thread. */
  void adjust() {
    workers.keySet().removeIf(thread -> !thread.isAlive());
    // Doubling gets past a thousand blocked tasks in ten rounds. Doubling busy ones would only
    // share the same cores out more thinly.
    int perBlocked = getQueue().isEmpty() ? 1 : 2;
    int wanted = BASE_THREADS;
    for (Map.Entry<Thread, Worker> worker : workers.entrySet()) {
      wanted +=
          switch (worker.getValue().inspect(worker.getKey())) {
            case FREE -> 0;
            case BUSY -> 1;
            case BLOCKED -> perBlocked;
          };
    }
    wanted = Math.min(MAX_THREADS, wanted);
    // Code that blocked once will do so again, and would stall the pool anew each time.
    roomyRounds = wanted < getCorePoolSize() ? roomyRounds + 1 : 0;
    mostWanted = roomyRounds <= 1 ? wanted : Math.max(mostWanted, wanted);
    if (wanted <= getCorePoolSize() && roomyRounds < SHRINK_AFTER_ROUNDS) return;
    roomyRounds = 0;
    // With room to spare, since each round sees only those that are blocked at that instant.
    if (wanted < getCorePoolSize())
      wanted = Math.min(getCorePoolSize(), 2 * mostWanted - BASE_THREADS);
    if (wanted > getCorePoolSize()) setMaximumPoolSize(MAX_THREADS);
    setCorePoolSize(wanted);
    // Only a lower maximum makes surplus threads leave while there is work.
    setMaximumPoolSize(wanted);
  }

  void stop(Duration patience) {
    threads.stop(this, patience);
  }

  @Override
  protected void beforeExecute(Thread thread, Runnable task) {
    beat();
  }

  @Override
  protected void afterExecute(Runnable task, @Nullable Throwable thrown) {
    beat();
  }

  private void beat() {
    AtomicLong beats = current.get().beats;
    beats.setRelease(beats.getPlain() + 1);
  }

  private Worker enlist() {
    var worker = new Worker();
    workers.put(Thread.currentThread(), worker);
    return worker;
  }
}
