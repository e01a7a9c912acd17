package dev.tidepool.runtime.log;

import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.Selection;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The log's one writer. It commits whatever is waiting with one sync, so the more there is to
 * write, the less each event costs. Its futures complete on the committing thread: chain only short
 * work.
 */
public final class LogWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LogWriter.class);

  /** So many of a peer's blocks are best received at once. */
  public static final int BLOCKS_OF_A_SEGMENT = Segment.MASK_BITS;

  private static final int MAX_SHOWN_AT_ONCE = 64;

  /** Past this, a publisher does the committing itself, and so cannot outrun the disk. */
  private static final long MAX_WAITING_BYTES = 4 << 20;

  private final EventLog log;

  private final Executor executor;
  private final Stager stager;

  private final Guards guards = new Guards();
  private final List<Listener> earlyListeners = new CopyOnWriteArrayList<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Queue<Job<?>> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicLong waitingBytes = new AtomicLong();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final ReentrantLock committing = new ReentrantLock();

  private volatile boolean readOnly;
  private volatile Consumer<String> failures = LOG::warn;
  private volatile @Nullable String refusal;
  private volatile boolean closed;

  /** Hears of commits in order, one call at a time. */
  public interface Listener {
    void committed(long firstPosition, Commit events);
  }

  /**
   * Lets a batch in only if no selected event has arrived at or after the position.
   *
   * @param lenient whether only events that were themselves guarded count
   */
  public record Guard(Selection selection, long position, boolean lenient) {}

  /** A stored batch, and the position after it. */
  public record Receipt(List<Metadata> events, long end) {}

  public LogWriter(EventLog log, Clock clock, Executor executor) {
    this.log = log;

    this.executor = executor;
    stager = new Stager(log, clock);
  }

  /**
   * Hears of each commit as soon as readers see it, which for peers' events may be before its sync.
   */
  public void onShown(Listener listener) {
    earlyListeners.add(listener);
  }

  /** Hears of each commit after its sync. */
  public void onCommit(Listener listener) {
    listeners.add(listener);
  }

  /** Hears why the disk has refused a write. */
  public void onFailure(Consumer<String> listener) {
    failures = listener;
  }

  /** Why the disk refused a commit, as the listener heard it, unless it has taken one since. */
  public Optional<String> refusal() {
    return Optional.ofNullable(refusal);
  }

  public CompletableFuture<List<Metadata>> publish(List<Draft> batch) {
    return submitOwn(batch, () -> stager.stageOwn(batch));
  }

  /** The result is empty if the guard turned the batch away. */
  public CompletableFuture<Optional<Receipt>> publishIf(Guard guard, List<Draft> batch) {
    return submitOwn(
        batch,
        () -> {
          if (!guards.admits(guard, log.staged())) return Optional.empty();
          var receipt = new Receipt(stager.stageOwn(batch), log.staged().end());
          guards.note(receipt);
          return Optional.of(receipt);
        });
  }

  /**
   * Stores a part of an import, less the rows that an earlier attempt stored.
   *
   * @param firstRow how many rows of the import come before the batch
   * @return how many events were stored; empty if rows before the batch are missing
   */
  public CompletableFuture<OptionalInt> importRows(
      long importId, long firstRow, List<Draft> batch) {
    return submitOwn(
        batch,
        () -> {
          long done = log.stagedImport(importId).rows() - firstRow;
          if (done < 0) return OptionalInt.empty();
          if (done >= batch.size()) return OptionalInt.of(0);
          List<Draft> rest = batch.subList((int) done, batch.size());
          long position = log.staged().end();
          stager.stageImported(rest);
          log.stageImport(importId, rest.size(), position);
          return OptionalInt.of((int) (log.staged().end() - position));
        });
  }

  /**
   * Stores other nodes' events, which must be whole batches. Repeats are dropped, and so is
   * whatever follows a gap in its stream. The caller bounds how much it has waiting.
   */
  public CompletableFuture<@Nullable Void> receive(List<StoredEvent> events) {
    Runnable stage = () -> stager.stageReceived(events);
    if (events.size() <= MAX_SHOWN_AT_ONCE) showAtOnce(stage);
    return submitReceived(stage, false);
  }

  /** The same for events that have come in blocks, which are then stored as they are. */
  public CompletableFuture<@Nullable Void> receiveBlocks(List<EventBlock> blocks) {
    Runnable stage = () -> stager.stageBlocks(blocks);
    if (blocks.size() == 1 && blocks.get(0).size() <= MAX_SHOWN_AT_ONCE) showAtOnce(stage);
    return submitReceived(stage, blocks.size() >= Stager.MIN_BLOCKS_OF_A_SEGMENT);
  }

  /** Replaces a small row beside the events, such as a cursor, as part of the next commit. */
  public CompletableFuture<@Nullable Void> keep(Shelf shelf, long key, byte[] content) {
    return submit(
        new Job<>(
            0,
            () -> {
              log.stageRow(shelf, key, content);
              return null;
            }));
  }

  /**
   * Keeps all later events of this run at or above a floor, but for imported timestamps.
   *
   * @return the length of the run's stream before them
   */
  public CompletableFuture<Long> stayAbove(Horizon floor) {
    return submit(
        new Job<>(
            0,
            () -> {
              stager.stayAbove(floor);
              return log.nextStagedOffset(log.ownStream());
            }));
  }

  /** Stores a new node id, and then goes on under it in a new stream. */
  public CompletableFuture<@Nullable Void> takeNewId(RandomGenerator random) {
    byte[] id = Identity.newId(random);
    Supplier<@Nullable Void> change =
        () -> {
          log.identity().changeTo(id, stager.takeLamport());
          return null;
        };
    return keep(Shelf.IDENTITY, 0, id).thenCompose(stored -> submit(new Job<>(0, change)));
  }

  /** From now on, only other nodes' events are stored. */
  public void makeReadOnly() {
    readOnly = true;
  }

  /** Has the store to itself for a task, unless the writer has closed by then. */
  void betweenCommits(Runnable task) {
    executor.execute(
        () -> {
          committing.lock();
          try {
            if (!closed) task.run();
          } finally {
            committing.unlock();
          }
        });
  }

  /** Commits what is waiting. Later calls give failed futures. */
  @Override
  public void close() {
    closed = true;
    commitAll();
  }

  private <T> CompletableFuture<T> submitOwn(List<Draft> batch, Supplier<T> stage) {
    if (readOnly) throw new ReadOnlyException();
    CompletableFuture<T> result = submit(new Job<>(Draft.checkBatch(batch), stage));
    while (waitingBytes.get() > MAX_WAITING_BYTES) commitSome();
    return result;
  }

  /**
   * A peer's events are safe on their author's disk, so twins need wait neither for the writer's
   * thread nor for its sync. The job that follows finds them to be repeats, and stores them.
   */
  private void showAtOnce(Runnable stage) {
    if (refusal != null
        || !waiting.isEmpty()
        || committing.isHeldByCurrentThread()
        || !committing.tryLock()) return;
    try {
      if (closed) return;
      stage.run();
      tell(earlyListeners, log.show());
    } catch (RuntimeException e) { // The job will meet the same error, and report it.
      log.abandon();
    } finally {
      committing.unlock();
    }
  }

  private CompletableFuture<@Nullable Void> submitReceived(Runnable stage, boolean goesAlone) {
    var job =
        new Job<@Nullable Void>(
            0,
            () -> {
              stage.run();
              return null;
            });

    job.goesAlone = goesAlone;
    return submit(job);
  }

  private <T> CompletableFuture<T> submit(Job<T> job) {
    waitingBytes.addAndGet(job.bytes);
    waiting.add(job);
    if (closed) {
      if (waiting.remove(job)) {
        waitingBytes.addAndGet(-job.bytes);
        job.future.completeExceptionally(new IllegalStateException("The pond is closed."));
      }
    } else if (!scheduled.get() && scheduled.compareAndSet(false, true)) {
      executor.execute(
          () -> {
            scheduled.set(false);
            commitAll();
          });
    }
    return job.future;
  }

  private void commitAll() {
    do commitSome();
    while (!waiting.isEmpty());
  }

  private void commitSome() {
    committing.lock();
    try {
      if (commitWaiting() && log.isTailFull()) log.sealTail();
    } catch (StorageException e) {
      failures.accept("The log's tail stays unsealed for now. " + e.getMessage());
    } finally {
      committing.unlock();
    }
  }

  private boolean commitWaiting() {
    var jobs = new ArrayList<Job<?>>();
    EventLog.Outcome outcome;
    try {
      for (Job<?> job; (job = takeNext(jobs)) != null; ) {
        jobs.add(job);
        waitingBytes.addAndGet(-job.bytes);
        job.stage();
      }
      outcome = log.commit();
    } catch (RuntimeException | Error e) {
      log.abandon();
      fail(jobs, e);
      return false;
    }
    try {
      if (outcome.stored() == null) return false;
      refusal = null;
      tell(earlyListeners, outcome.shown());
      tell(listeners, outcome.stored());
      return true;
    } finally {
      jobs.forEach(Job::succeed);
    }
  }

  /** The next job, unless it must wait for another commit than that of those taken. */
  private @Nullable Job<?> takeNext(List<Job<?>> taken) {
    Job<?> next = waiting.peek();
    if (next == null) return null;
    if (!taken.isEmpty() && (next.goesAlone || taken.get(0).goesAlone || log.isTailFull()))
      return null;
    return waiting.remove(next) ? next : null;
  }

  private static void tell(List<Listener> audience, @Nullable Commit events) {
    if (events == null) return;
    for (Listener listener : audience) listener.committed(events.start(), events);
  }

  private void fail(List<Job<?>> jobs, Throwable error) {
    if (error instanceof StorageException) {
      String cause = String.valueOf(error.getMessage());
      refusal = cause;
      failures.accept(cause);
    }
    for (Job<?> job : jobs) job.future.completeExceptionally(error);
  }

  private static final class Job<T extends @Nullable Object> {
    final long bytes;
    final CompletableFuture<T> future = new CompletableFuture<>();
    private final Supplier<T> staging;
    private @Nullable T result;

    /** It shares its commit with no other job. */
    boolean goesAlone;

    Job(long bytes, Supplier<T> staging) {
      this.bytes = bytes;
      this.staging = staging;
    }

    /** Each job reads before it stages an event, so damage fails it alone. */
    void stage() {
      try {
        result = staging.get();
      } catch (DamagedLogException e) {
        future.completeExceptionally(e);
      }
    }

    void succeed() {
      future.complete(result);
    }
  }
}
