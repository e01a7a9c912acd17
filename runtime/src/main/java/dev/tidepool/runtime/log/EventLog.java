package dev.tidepool.runtime.log;

import dev.tidepool.OffsetMap;
import dev.tidepool.Order;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.store.BlockStore;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.StorageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's events on a block store. Its {@link LogWriter} stages events and commits them as blocks
 * with one sync; readers see this node's own only after that.
 */
public final class EventLog {
  /** A tail of this weight makes 64 blocks. */
  public static final long DEFAULT_TAIL_BYTES = Segment.MASK_BITS * EventBlock.WEIGHT;

  private final Shelves shelves;
  private final TailRows tailRows;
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
  private @Nullable NewSegment stagedSegment;

  /** What readers have been shown, and is yet to be stored. */
  private final List<PlacedBlock> unstored = new ArrayList<>();

  private final List<String> unstoredSharedKeys = new ArrayList<>();

  public static EventLog open(BlockStore store, RandomGenerator random) {
    return open(store, random, DEFAULT_TAIL_BYTES);
  }

  public static EventLog open(BlockStore store, RandomGenerator random, long tailBytes) {
    return new EventLog(store, random, tailBytes);
  }

  private EventLog(BlockStore store, RandomGenerator random, long tailBytes) {
    shelves = new Shelves(store);
    var archive = new Archive(shelves);
    tailRows =
        new TailRows(
            shelves, archive, Math.min(EventBlock.WEIGHT, tailBytes / Segment.MASK_BITS + 1));
    this.tailBytes = tailBytes;
    byte[] id = identify(random);
    runId = random.nextLong(1, 1L << 53);
    shared = new LogView.Shared(new Identity(id, runId), archive, ConcurrentHashMap.newKeySet());
    shelves
        .readAll(Shelf.RUNS)
        .forEach((start, row) -> runIdsByStart.put(start, new ByteReader(row).readNumber()));
    for (byte[] row : shelves.readAll(Shelf.SHARED_KEYS).values()) {
      for (var in = new ByteReader(row); in.remaining() > 0; )
        shared.sharedKeys().add(in.readText());
    }
    view = loadEvents();
    runStart = view.end();
    // A run is stored with its first event. One past the end would vouch for the wrong history.
    if (runIdsByStart.ceilingKey(runStart) != null)
      throw Damage.beyondRepair(new Damage.Place(Shelf.TAIL, 2 * runStart));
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

  /** All events, as of now. Peers' newest may still be on their way to the disk. */
  public LogView view() {
    return view;
  }

  public long end() {
    return view.end();
  }

  public synchronized long nextOffset(String stream) {
    return nextOffsets.getOrDefault(stream, 0L);
  }

  /** It costs as much as there are streams. */
  public OffsetMap offsets() {
    return present().offsets;
  }

  /** A view, and the offsets that it reaches. */
  public record Present(LogView view, OffsetMap offsets) {}

  public Present present() {
    LogView now;
    Map<String, Long> highest;
    synchronized (this) {
      now = view;
      highest = new HashMap<>(nextOffsets);
    }
    // The sorting takes longest, and holds up no commit.
    highest.replaceAll((stream, next) -> next - 1);
    return new Present(now, new OffsetMap(highest));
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
    byte[] row = shelves.find(Shelf.IMPORTS, importId);
    return row == null ? ImportProgress.NONE : ImportProgress.readFrom(new ByteReader(row));
  }

  /**
   * What {@link LogWriter#keep} last stored there, or null.
   *
   * @throws DamagedLogException if both it and its copy are damaged
   */
  public byte @Nullable [] kept(Shelf shelf, long key) {
    return shelves.find(shelf, key);
  }

  /** The keys that {@link #kept} has a row for, damaged or not. */
  public List<Long> keptKeys(Shelf shelf) {
    return shelves.keys(shelf);
  }

  /** The highest lamport or timestamp of any event; 0 if there is none. It reads no block. */
  public long highest(Order order) {
    return view.highest(order);
  }

  Shelves shelves() {
    return shelves;
  }

  TailRows tailRows() {
    return tailRows;
  }

  /** The log with the staged events. Only the writer may read it. */
  LogView staged() {
    return new LogView(shared, view.segments(), view.tail(), view.tail().end());
  }

  long nextStagedOffset(String stream) {
    Long staged = stagedOffsets.get(stream);
    return staged == null ? nextOffset(stream) : staged;
  }

  /** Nothing else may be staged. The blocks must go on where their streams stand. */
  Extent stageSegment(List<EventBlock> blocks) {
    if (!view.tail().isEmpty()) sealTail();
    stagedSegment = NewSegment.of(view.end(), blocks);
    return stagedSegment.extent();
  }

  /** The events must go on where their streams stand. */
  void stage(List<StoredEvent> events) {
    Tail tail = view.tail();
    for (StoredEvent event : events) tail.add(event);
    for (StreamEnd grown : StreamEnd.after(events)) stagedOffsets.put(grown.stream(), grown.end());
  }

  void stageRow(Shelf shelf, long key, byte[] content) {
    stagedRows.add(() -> shelves.put(shelf, key, content));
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

  /**
   * Shows the staged events to readers before they are stored. They then stay, and each commit
   * tries to store them until one succeeds.
   */
  @Nullable Commit show() {
    List<PlacedBlock> blocks = view.tail().packer().blocksFrom(view.end());
    unstored.addAll(blocks);
    unstoredSharedKeys.addAll(stagedSharedKeys);
    Commit shown = commitOf(blocks);
    moveTo(staged(), shown);
    return shown;
  }

  boolean isAllStored() {
    return unstored.isEmpty();
  }

  /** The events that a commit has newly shown to readers, and those that it has stored. */
  record Outcome(@Nullable Commit shown, @Nullable Commit stored) {}

  /** Syncs the staged events and shows them to readers. After a failure, call {@link #abandon}. */
  Outcome commit() {
    NewSegment whole = stagedSegment;
    List<PlacedBlock> fresh =
        whole != null ? whole.blocks() : view.tail().packer().blocksFrom(view.end());
    var blocks = new ArrayList<>(unstored);
    blocks.addAll(fresh);
    if (blocks.isEmpty() && stagedImports.isEmpty() && stagedRows.isEmpty())
      return new Outcome(null, null);
    putBesideEvents(blocks);
    if (whole == null) tailRows.put(view.tail(), blocks);
    LogView next = whole == null ? staged() : view.with(shared.archive().write(whole));
    shelves.sync();
    Commit stored = whole != null ? whole.asCommit() : commitOf(blocks);
    Commit shown = isAllStored() ? stored : commitOf(fresh);
    moveTo(next, shown);
    unstored.clear();
    unstoredSharedKeys.clear();
    return new Outcome(shown, stored);
  }

  private @Nullable Commit commitOf(List<PlacedBlock> blocks) {
    return blocks.isEmpty() ? null : view.tail().asCommit(blocks);
  }

  private void moveTo(LogView next, @Nullable Commit news) {
    shared.sharedKeys().addAll(stagedSharedKeys);
    synchronized (this) {
      view = next;
      if (news != null) news.ends().forEach(grown -> nextOffsets.put(grown.stream(), grown.end()));
    }
    clearStaged();
  }

  private void putBesideEvents(List<PlacedBlock> blocks) {
    long start = blocks.isEmpty() ? view.end() : blocks.get(0).extent().start();
    if (!blocks.isEmpty() && start == runStart)
      put(Shelf.RUNS, start, out -> out.writeNumber(runId));
    if (!unstoredSharedKeys.isEmpty() || !stagedSharedKeys.isEmpty()) {
      put(
          Shelf.SHARED_KEYS,
          start,
          out ->
              Stream.concat(unstoredSharedKeys.stream(), stagedSharedKeys.stream())
                  .forEach(out::writeText));
    }
    stagedImports.forEach((id, progress) -> put(Shelf.IMPORTS, id, progress::writeTo));
    stagedRows.forEach(Runnable::run);
  }

  /** Forgets the staged events. */
  void abandon() {
    shelves.discard();
    var tail = view.tail().afresh(view.tail().start());
    view.tail().events(tail.start(), view.end()).forEach(tail::add);
    view = new LogView(shared, view.segments(), tail, view.end());
    clearStaged();
  }

  private void clearStaged() {
    stagedOffsets.clear();
    stagedSharedKeys.clear();
    stagedImports.clear();
    stagedRows.clear();
    stagedSegment = null;
  }

  boolean isTailFull() {
    return view.tail().weight() >= tailBytes;
  }

  void sealTail() {
    if (!isAllStored()) throw new StorageException("Its newest events have yet to be stored.");
    var segments = new ArrayList<>(view.segments());
    tailRows.seal(view.tail(), segments);
    view = new LogView(shared, List.copyOf(segments), view.tail().afresh(view.end()), view.end());
  }

  private void put(Shelf shelf, long key, Consumer<ByteWriter> content) {
    var out = new ByteWriter();
    content.accept(out);
    shelves.put(shelf, key, out.toBytes());
  }

  private byte[] identify(RandomGenerator random) {
    byte[] id = shelves.readAll(Shelf.IDENTITY).get(0L);
    if (id == null) {
      id = Identity.newId(random);
      shelves.put(Shelf.IDENTITY, 0, id);
      shelves.sync();
    }
    return id;
  }

  private LogView loadEvents() {
    List<Segment> segments = shared.archive().loadSegments();
    Tail tail = tailRows.load(segments);
    for (Segment segment : segments) {
      nextOffsets.putAll(segment.streamEnds());
      if (segment.pages() == 0) shared.archive().check(segment);
    }
    for (StoredEvent event : tail.events(tail.start(), tail.end()))
      nextOffsets.put(event.meta().stream(), event.meta().offset() + 1);
    return new LogView(shared, List.copyOf(segments), tail, tail.end());
  }
}
