package dev.tidepool.runtime.log;

import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.StorageException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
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

  /** Past this, a publisher does the committing itself, and so cannot outrun the disk. */
  private static final long MAX_WAITING_BYTES = 4 << 20;

  private final EventLog log;
  private final Clock clock;
  private final Executor executor;
  private final HybridClock lamports;

  private final Guards guards = new Guards();
  private final List<Listener> earlyListeners = new CopyOnWriteArrayList<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Queue<Job<?>> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicLong waitingBytes = new AtomicLong();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final ReentrantLock committing = new ReentrantLock();
  private long earliestMicros = Long.MIN_VALUE;
  private volatile boolean readOnly;
  private volatile Consumer<String> failures = LOG::warn;
  private volatile @Nullable String refusal;
  private volatile boolean closed;

  /** Hears of commits in order, one call at a time. */
  public interface Listener {
    void committed(long firstPosition, List<StoredEvent> events);
  }

  /**
   * Lets a batch in only if no selected event has arrived at or after the position.
   *
   * @param lenient whether only events that were themselves guarded count
   */
  public record Guard(Selection selection, long position, boolean lenient) {}

  /** A block and its events. The caller unpacks it, which spares the writer's thread. */
  public record Unpacked(EventBlock block, List<StoredEvent> events) {
    public Unpacked(EventBlock block) {
      this(block, block.events());
    }
  }

  /** A stored batch, and the position after it. */
  public record Receipt(List<Metadata> events, long end) {}

  public LogWriter(EventLog log, Clock clock, Executor executor) {
    this.log = log;
    this.clock = clock;
    this.executor = executor;
    lamports = new HybridClock(clock, log.highest(Order.LOG));
  }

  /** Hears of each commit as soon as readers see it, which for peers' events is before its sync. */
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
    return submitOwn(batch, () -> stageOwn(batch));
  }

  /** The result is empty if the guard turned the batch away. */
  public CompletableFuture<Optional<Receipt>> publishIf(Guard guard, List<Draft> batch) {
    return submitOwn(
        batch,
        () -> {
          if (!guards.admits(guard, log.staged())) return Optional.empty();
          var receipt = new Receipt(stageOwn(batch), log.staged().end());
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
          stageImported(rest);
          log.stageImport(importId, rest.size(), position);
          return OptionalInt.of((int) (log.staged().end() - position));
        });
  }

  /**
   * Stores other nodes' events, which must be whole batches. Repeats are dropped, and so is
   * whatever follows a gap in its stream. The caller bounds how much it has waiting.
   */
  public CompletableFuture<@Nullable Void> receive(List<StoredEvent> events) {
    return submitReceived(() -> stageReceived(events));
  }

  /** The same for events that have come in blocks, which are then stored as they are. */
  public CompletableFuture<@Nullable Void> receiveBlocks(List<Unpacked> blocks) {
    return submitReceived(
        () -> {
          for (Unpacked each : blocks) {
            if (stageReceived(each.events) == each.block.size())
              log.view().tail().packer().offer(each.block);
          }
        });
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
              lamports.witness(floor.lamport() - 1);
              earliestMicros = Math.max(earliestMicros, floor.timeMicros());
              return log.nextStagedOffset(log.ownStream());
            }));
  }

  /** Stores a new node id, and then goes on under it in a new stream. */
  public CompletableFuture<@Nullable Void> takeNewId(RandomGenerator random) {
    byte[] id = Identity.newId(random);
    Supplier<@Nullable Void> change =
        () -> {
          log.identity().changeTo(id, lamports.take(1, clock.wallMicros()));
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

  private CompletableFuture<@Nullable Void> submitReceived(Runnable stage) {
    var job =
        new Job<@Nullable Void>(
            0,
            () -> {
              stage.run();
              return null;
            });
    job.isSafeElsewhere = true;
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
    long start = log.end();
    List<StoredEvent> events;
    boolean syncsFirst = false;
    try {
      for (Job<?> job = waiting.poll();
          job != null;
          job = log.isTailFull() ? null : waiting.poll()) {
        jobs.add(job);
        waitingBytes.addAndGet(-job.bytes);
        job.stage();
        syncsFirst |= !job.isSafeElsewhere;
      }
      events = log.commit(syncsFirst);
    } catch (RuntimeException | Error e) {
      log.abandon();
      fail(jobs, e);
      return false;
    }
    if (!events.isEmpty()) refusal = null;
    try {
      tell(earlyListeners, start, events);
      if (!syncsFirst && !events.isEmpty()) syncShown(jobs);
      tell(listeners, start, events);
    } finally {
      jobs.forEach(Job::succeed);
    }
    return !events.isEmpty();
  }

  /** If it fails, the events stay in the log, and the next commit syncs them or fails too. */
  private void syncShown(List<Job<?>> jobs) {
    try {
      log.shelves().sync();
    } catch (StorageException e) {
      fail(jobs, e);
    }
  }

  private static void tell(List<Listener> audience, long start, List<StoredEvent> events) {
    if (!events.isEmpty()) audience.forEach(listener -> listener.committed(start, events));
  }

  private void fail(List<Job<?>> jobs, Throwable error) {
    if (error instanceof StorageException) {
      String cause = String.valueOf(error.getMessage());
      refusal = cause;
      failures.accept(cause);
    }
    for (Job<?> job : jobs) job.future.completeExceptionally(error);
  }

  private List<Metadata> stageOwn(List<Draft> batch) {
    var byKey = new HashMap<String, Metadata>();
    List<Metadata> stored = stageAll(withoutKnownKeys(batch, byKey));
    if (stored.size() == batch.size()) return Collections.unmodifiableList(stored);
    stored.forEach(meta -> byKey.put(meta.idempotencyKey(), meta));
    Iterator<Metadata> unkeyed =
        stored.stream().filter(meta -> meta.idempotencyKey() == null).iterator();
    return batch.stream()
        .map(
            draft ->
                draft.idempotencyKey() == null ? unkeyed.next() : byKey.get(draft.idempotencyKey()))
        .toList();
  }

  /**
   * Keeps different events that share a key, as the log that they come from did: a twin may select
   * only the later one.
   */
  private void stageImported(List<Draft> batch) {
    var fresh = new ArrayList<Draft>(batch.size());
    var seen = new HashSet<String>();
    for (Draft draft : batch) {
      String key = draft.idempotencyKey();
      if (key != null) {
        List<StoredEvent> held = log.staged().withKey(key).stream().toList();
        if (held.stream().anyMatch(draft::isStoredAs)) continue;
        if (!seen.add(key) || !held.isEmpty()) log.stageSharedKey(key);
      }
      fresh.add(draft);
    }
    stageAll(fresh);
  }

  private List<Metadata> stageAll(List<Draft> batch) {
    var stored = new ArrayList<Metadata>(batch.size());
    var events = new ArrayList<StoredEvent>(batch.size());
    long wallMicros = clock.wallMicros();
    long now = Math.max(wallMicros, earliestMicros);
    long lamport = lamports.take(batch.size(), wallMicros);
    String stream = log.ownStream();
    long offset = log.nextStagedOffset(stream);
    for (Draft draft : batch) {
      long timestamp = draft.timestampMicros() == null ? now : draft.timestampMicros();
      var meta =
          new Metadata(
              lamport++,
              stream,
              offset++,
              timestamp,
              draft.appId(),
              draft.tags(),
              draft.idempotencyKey());
      stored.add(meta);
      events.add(new StoredEvent(meta, draft.payload(), stored.size() == batch.size()));
    }
    log.stage(events);
    return stored;
  }

  /** Leaves out drafts whose key is in the log or earlier in the batch, and notes the former. */
  private List<Draft> withoutKnownKeys(List<Draft> batch, Map<String, Metadata> known) {
    var fresh = new ArrayList<Draft>(batch.size());
    var seen = new HashSet<String>();
    for (Draft draft : batch) {
      String key = draft.idempotencyKey();
      if (key != null && !seen.add(key)) continue;
      StoredEvent held = key == null ? null : log.staged().withKey(key).next();
      if (held == null) fresh.add(draft);
      else known.put(key, held.meta());
    }
    return fresh;
  }

  /** Returns how many of the events were new. */
  private int stageReceived(List<StoredEvent> events) {
    var fresh = new ArrayList<StoredEvent>(events.size());
    var nextOffsets = new HashMap<String, long[]>();
    var keys = new HashSet<String>();
    long highest = 0;
    for (StoredEvent event : events) {
      Metadata meta = event.meta();
      long[] next =
          nextOffsets.computeIfAbsent(
              meta.stream(), stream -> new long[] {log.nextStagedOffset(stream)});
      if (meta.offset() != next[0]) continue;
      next[0]++;
      String key = meta.idempotencyKey();
      if (key != null && (!keys.add(key) || log.staged().mayHoldKey(key))) log.stageSharedKey(key);
      fresh.add(event);
      highest = Math.max(highest, meta.lamport());
    }
    log.stage(fresh);
    lamports.witness(highest);
    return fresh.size();
  }

  private static final class Job<T extends @Nullable Object> {
    final long bytes;
    final CompletableFuture<T> future = new CompletableFuture<>();
    private final Supplier<T> staging;
    private @Nullable T result;

    /** Its events are on their author's disk, so twins need not wait for this node's sync. */
    boolean isSafeElsewhere;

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
