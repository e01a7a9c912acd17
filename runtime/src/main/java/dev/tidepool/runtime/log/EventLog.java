package dev.tidepool.runtime.log;

import dev.tidepool.OffsetMap;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.Frames;
import dev.tidepool.runtime.store.BlockStore;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A node's events on a block store. Its {@link LogWriter} stages events and commits them as one
 * tail row with one sync; readers see them only after that.
 */
public final class EventLog {
  /** A tail of this weight makes 64 blocks of about 500 factory events each. */
  public static final long DEFAULT_TAIL_BYTES = 4 << 20;

  private final BlockStore store;
  private final long tailBytes;
  private final LogView.Shared shared;
  private final long runId;
  private final NavigableMap<Long, Long> runIdsByStart = new ConcurrentSkipListMap<>();
  private final Map<String, Long> nextOffsets = new ConcurrentHashMap<>();
  private final long runStart;
  private volatile LogView view;

  private final Map<String, Long> stagedOffsets = new HashMap<>();
  private final List<String> stagedSharedKeys = new ArrayList<>();
  private final Map<Long, ImportProgress> stagedImports = new HashMap<>();
  private final List<Runnable> stagedRows = new ArrayList<>();

  public static EventLog open(BlockStore store, RandomGenerator random) {
    return open(store, random, DEFAULT_TAIL_BYTES);
  }

  public static EventLog open(BlockStore store, RandomGenerator random, long tailBytes) {
    return new EventLog(store, random, tailBytes);
  }

  private EventLog(BlockStore store, RandomGenerator random, long tailBytes) {
    this.store = store;
    this.tailBytes = tailBytes;
    byte[] id = identify(store, random);
    runId = random.nextLong(1, 1L << 53);
    shared =
        new LogView.Shared(
            new Identity(id, runId), new Archive(store), ConcurrentHashMap.newKeySet());
    load(
        store,
        Shelf.RUNS,
        (start, row) -> runIdsByStart.put(start, new ByteReader(row).readNumber()));
    load(
        store,
        Shelf.SHARED_KEYS,
        (start, row) -> {
          for (var in = new ByteReader(row); in.remaining() > 0; )
            shared.sharedKeys().add(in.readText());
        });
    view = loadEvents(store, shared, nextOffsets);
    runStart = view.end();
    runIdsByStart.put(runStart, runId);
  }

  public Identity identity() {
    return shared.identity();
  }

  public String nodeId() {
    return identity().nodeId();
  }

  /** The stream that this run of the node writes to. */
  public String ownStream() {
    return identity().stream();
  }

  /** All synced events, as of now. */
  public LogView view() {
    return view;
  }

  public long end() {
    return view.end();
  }

  public synchronized long nextOffset(String stream) {
    return nextOffsets.getOrDefault(stream, 0L);
  }

  public synchronized OffsetMap offsets() {
    var highest = new HashMap<String, Long>();
    nextOffsets.forEach((stream, next) -> highest.put(stream, next - 1));
    return new OffsetMap(highest);
  }

  /** A view, and the offsets that it reaches. */
  public record Present(LogView view, OffsetMap offsets) {}

  public synchronized Present present() {
    return new Present(view, offsets());
  }

  /** Refuses a bound that reaches past what is held, since the answer would change later. */
  public void checkHeld(OffsetMap upperBound) {
    upperBound
        .highest()
        .forEach(
            (stream, offset) -> {
              if (offset >= nextOffset(stream)) {
                throw new IllegalArgumentException(
                    "The upper bound reaches offset %d of %s, and this node holds that stream only up to %d. Ask again when it has caught up."
                        .formatted(offset, stream, nextOffset(stream) - 1));
              }
            });
  }

  /** Reads what is there now; see {@link LogView#arrivals(long, ToLongFunction)}. */
  public ArrivalCursor arrivals(long from, ToLongFunction<String> firstWanted) {
    return view.arrivals(from, firstWanted);
  }

  /**
   * Names the history before a position. Two copies of a folder that give the same answer hold the
   * same events there, since it is the id of the run that stored the last of them.
   */
  public long historyId(long position) {
    Map.Entry<Long, Long> run = runIdsByStart.lowerEntry(position);
    return run == null || position > end() ? 0 : run.getValue();
  }

  public ImportProgress importProgress(long importId) {
    byte[] row = store.get(Shelf.IMPORTS, importId);
    return row == null
        ? ImportProgress.NONE
        : ImportProgress.readFrom(new ByteReader(Archive.open(Shelf.IMPORTS, importId, row)));
  }

  /**
   * What {@link LogWriter#keep} last stored there, or null.
   *
   * @throws StorageException if it is damaged
   */
  public byte @Nullable [] kept(Shelf shelf, long key) {
    byte[] row = store.get(shelf, key);
    return row == null ? null : Archive.open(shelf, key, row);
  }

  /** The keys that {@link #kept} has a row for, damaged or not. */
  public List<Long> keptKeys(Shelf shelf) {
    var keys = new ArrayList<Long>();
    store.forEach(shelf, (key, row) -> keys.add(key));
    return keys;
  }

  /** The highest lamport or timestamp of any event; 0 if there is none. */
  public long highest(Order order) {
    StoredEvent newest = view.read(Scan.of(Selection.ALL, order).backwards()).next();
    return newest == null ? 0 : order.rank(newest.meta());
  }

  /** The log with the staged events. Only the writer may read it. */
  LogView staged() {
    return new LogView(shared, view.segments(), view.tail(), view.tail().end());
  }

  long nextStagedOffset(String stream) {
    Long staged = stagedOffsets.get(stream);
    return staged == null ? nextOffset(stream) : staged;
  }

  void stage(StoredEvent event) {
    view.tail().add(event);
    stagedOffsets.put(event.meta().stream(), event.meta().offset() + 1);
  }

  void stageRow(Shelf shelf, long key, byte[] content) {
    stagedRows.add(() -> store.put(shelf, key, Frames.plain(content)));
  }

  void stageSharedKey(String key) {
    stagedSharedKeys.add(key);
  }

  ImportProgress stagedImport(long importId) {
    ImportProgress staged = stagedImports.get(importId);
    return staged == null ? importProgress(importId) : staged;
  }

  /** Counts a batch of rows, whose events were staged from this position on. */
  void stageImport(long importId, int rows, long position) {
    List<StoredEvent> events = view.tail().events(position, view.tail().end());
    stagedImports.put(importId, stagedImport(importId).after(rows, events));
  }

  /** Syncs the staged events and shows them to readers. After a failure, call {@link #abandon}. */
  List<StoredEvent> commit() {
    long start = view.end();
    List<StoredEvent> events = view.tail().events(start, view.tail().end());
    if (events.isEmpty() && stagedImports.isEmpty() && stagedRows.isEmpty()) return events;
    byte[] row = events.isEmpty() ? null : Frames.plain(EventBlock.encode(events));
    if (row != null && start == runStart) put(Shelf.RUNS, start, out -> out.writeNumber(runId));
    if (!stagedSharedKeys.isEmpty())
      put(Shelf.SHARED_KEYS, start, out -> stagedSharedKeys.forEach(out::writeText));
    stagedImports.forEach((id, progress) -> put(Shelf.IMPORTS, id, progress::writeTo));
    stagedRows.forEach(Runnable::run);
    if (row != null) store.put(Shelf.TAIL, start, row);
    store.sync();
    shared.sharedKeys().addAll(stagedSharedKeys);
    synchronized (this) {
      view = staged();
      nextOffsets.putAll(stagedOffsets);
    }
    clearStaged();
    return events;
  }

  /** Forgets the staged events. */
  void abandon() {
    var tail = new Tail(view.tail().start());
    view.tail().events(tail.start(), view.end()).forEach(tail::add);
    view = new LogView(shared, view.segments(), tail, view.end());
    clearStaged();
  }

  private void clearStaged() {
    stagedOffsets.clear();
    stagedSharedKeys.clear();
    stagedImports.clear();
    stagedRows.clear();
  }

  boolean isTailFull() {
    return view.tail().weight() >= tailBytes;
  }

  void sealTail() {
    var segments = new ArrayList<>(view.segments());
    segments.add(shared.archive().seal(view.tail()));
    view = new LogView(shared, List.copyOf(segments), new Tail(view.end()), view.end());
  }

  private void put(Shelf shelf, long key, Consumer<ByteWriter> content) {
    var out = new ByteWriter();
    content.accept(out);
    store.put(shelf, key, Frames.plain(out.toBytes()));
  }

  private static byte[] identify(BlockStore store, RandomGenerator random) {
    if (store.get(Shelf.IDENTITY, 0) == null) {
      store.put(Shelf.IDENTITY, 0, Frames.plain(Identity.newId(random)));
      store.sync();
    }
    return Archive.open(Shelf.IDENTITY, 0, store.get(Shelf.IDENTITY, 0));
  }

  private static LogView loadEvents(
      BlockStore store, LogView.Shared shared, Map<String, Long> nextOffsets) {
    var segments = new ArrayList<Segment>();
    load(
        store,
        Shelf.SEGMENTS,
        (start, row) -> {
          checkFollows(Shelf.SEGMENTS, endOf(segments), start);
          Segment segment = Segment.decode(start, row);
          segments.add(segment);
          nextOffsets.putAll(segment.streamEnds());
        });
    var tail = new Tail(endOf(segments));
    load(
        store,
        Shelf.TAIL,
        (start, row) -> {
          checkFollows(Shelf.TAIL, tail.end(), start);
          for (StoredEvent event : EventBlock.decode(row).events()) {
            tail.add(event);
            nextOffsets.put(event.meta().stream(), event.meta().offset() + 1);
          }
        });
    return new LogView(shared, List.copyOf(segments), tail, tail.end());
  }

  private static long endOf(List<Segment> segments) {
    return segments.isEmpty() ? 0 : segments.get(segments.size() - 1).extent().end();
  }

  private static void checkFollows(Shelf shelf, long expected, long found) {
    if (found != expected) throw Archive.damaged(shelf, expected, "it is missing");
  }

  private static void load(BlockStore store, Shelf shelf, BiConsumer<Long, byte[]> visitor) {
    store.forEach(shelf, (key, frame) -> visitor.accept(key, Archive.open(shelf, key, frame)));
  }
}
