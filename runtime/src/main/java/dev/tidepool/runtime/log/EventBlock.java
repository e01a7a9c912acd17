package dev.tidepool.runtime.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.Metadata;
import dev.tidepool.Pond;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.columns.Heap;
import dev.tidepool.runtime.columns.Kinds;
import dev.tidepool.runtime.columns.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;

/**
 * Events of any streams, packed by column: their sources, apps and times, and then a {@link Table}
 * for each shape. One event can be found and read without unpacking the others. The same bytes
 * serve the disk and the wire, and any thread may read them.
 */
public final class EventBlock {
  /** The {@link StoredEvent#weight} that a block should have: about 500 small events. */
  public static final int WEIGHT = 64 << 10;

  static final int MAX_HEAP_BYTES = 4 * Pond.MAX_EVENT_BYTES;

  private static final int MAX_ROWS = 8_192;
  private static final int MIN_EVENTS_TO_SHARE = 1_000;

  /** Past this, looking for each term costs more than building every event. */
  private static final int MAX_TERMS_TO_FIND = 32;

  private final byte[] bytes;
  private final int size;
  private final int checksum;
  private final Heap heap;
  private final List<StreamEnd> sources;
  private final Kinds sourceOfRow;
  private final List<String> apps;
  private final Numbers appOfRow;
  private final Numbers endsBatch;
  private final Numbers lamports;
  private final Numbers lags;
  private final Kinds tableOfRow;
  private final Table[] tables;

  public static List<EventBlock> pack(List<StoredEvent> events) {
    return ofEach(Cutter.cut(events, WEIGHT));
  }

  /** Packing is half of the writer's work, so other cores take a share of a large job. */
  static List<EventBlock> ofEach(List<List<StoredEvent>> parts) {
    int events = 0;
    for (List<StoredEvent> part : parts) events += part.size();
    if (events >= MIN_EVENTS_TO_SHARE) return parts.parallelStream().map(EventBlock::of).toList();
    var blocks = new ArrayList<EventBlock>(parts.size());
    for (List<StoredEvent> part : parts) blocks.add(of(part));
    return blocks;
  }

  /** For one of the parts that a {@link Cutter} gives. */
  static EventBlock of(List<StoredEvent> events) {
    return decode(BlockWriter.write(events));
  }

  /** This, or a later read, throws a {@link DamagedDataException} for bytes that are no block. */
  public static EventBlock decode(byte[] bytes) {
    return new EventBlock(bytes);
  }

  private EventBlock(byte[] bytes) {
    this.bytes = bytes;
    var in = new ByteReader(bytes);
    size = in.readIndex(MAX_ROWS + 1);
    if (size == 0) throw new DamagedDataException("a block is empty");
    checksum = (int) in.readSigned();
    heap = new Heap(in, MAX_HEAP_BYTES);
    sources = in.readList(() -> new StreamEnd(in.readText(), in.readNumber()));
    sourceOfRow = new Kinds(in, size, sources.size());
    apps = in.readList(in::readText);
    appOfRow = new Numbers(in, size);
    endsBatch = new Numbers(in, size);
    lamports = new Numbers(in, size);
    lags = new Numbers(in, size);
    tables = new Table[in.readCount()];
    tableOfRow = new Kinds(in, size, tables.length);
    for (int i = 0; i < tables.length; i++) tables[i] = Table.read(in, tableOfRow.sizeOf(i), heap);
  }

  public int size() {
    return size;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** Whether its last event ends a batch. If not, none of its events does. */
  public boolean endsBatch() {
    return endsBatch.get(size - 1) == 1;
  }

  /** Where it leaves its streams. */
  public List<StreamEnd> ends() {
    var ends = new ArrayList<StreamEnd>(sources.size());
    for (Span span : spans()) ends.add(new StreamEnd(span.stream(), span.to()));
    return ends;
  }

  Extent extentAt(long start) {
    int[] all = Kinds.range(0, size);
    long[] lamport = lamports.get(all);
    long[] lag = lags.get(all);
    var ofLamports = new LongSummaryStatistics();
    var ofTimes = new LongSummaryStatistics();
    for (int row = 0; row < size; row++) {
      ofLamports.accept(lamport[row]);
      ofTimes.accept(lamport[row] - lag[row]);
    }
    return new Extent(
        start,
        start + size,
        ofLamports.getMin(),
        ofLamports.getMax(),
        ofTimes.getMin(),
        ofTimes.getMax());
  }

  Manifest manifest() {
    int[] all = Kinds.range(0, size);
    int[] source = sourceOfRow.kindsOf(all);
    int[] inSource = sourceOfRow.ranksOf(all);
    var runs = new ArrayList<Span>();
    for (int first = 0, next = 1; first < size; next++) {
      if (next < size && source[next] == source[first]) continue;
      StreamEnd before = sources.get(source[first]);
      long offset = before.end() + inSource[first];
      runs.add(new Span(before.stream(), offset, offset + next - first));
      first = next;
    }
    return new Manifest(runs, checksum);
  }

  /** Gives each tag and key at least once. */
  void forEachTerm(Consumer<String> visitor) {
    for (Table table : tables) table.forEachTerm(visitor);
  }

  /** The idempotency key of each event that has one. */
  List<String> keys() {
    var keys = new ArrayList<String>();
    for (Table table : tables) keys.addAll(table.keys());
    return keys;
  }

  /** What it holds of each stream. */
  List<Span> spans() {
    var spans = new ArrayList<Span>(sources.size());
    for (StreamEnd before : sources)
      spans.add(
          new Span(before.stream(), before.end(), before.end() + sourceOfRow.sizeOf(spans.size())));
    return spans;
  }

  public List<StoredEvent> events() {
    return events(rows(Cover.EVERYTHING, 0, size));
  }

  /** The list may be changed in place. */
  List<StoredEvent> events(int[] rows) {
    var events = new StoredEvent[rows.length];
    for (int table = 0; table < tables.length; table++) {
      int[] places = tableOfRow.placesOf(table, rows);
      if (places.length > 0)
        build(tables[table], tables.length == 1 ? rows : Kinds.pick(rows, places), events, places);
    }
    return Arrays.asList(events);
  }

  private void build(Table table, int[] rows, StoredEvent[] events, int[] places) {
    int[] inTable = tableOfRow.ranksOf(rows);
    Table.Terms terms = table.terms(inTable);
    byte[][] payloads = table.payloads(inTable);
    int[] source = sourceOfRow.kindsOf(rows);
    int[] inSource = sourceOfRow.ranksOf(rows);
    int[] app = appOfRow.indexes(rows, apps.size());
    long[] lamport = lamports.get(rows);
    long[] lag = lags.get(rows);
    long[] ends = endsBatch.get(rows);
    for (int i = 0; i < rows.length; i++) {
      StreamEnd before = sources.get(source[i]);
      var meta =
          new Metadata(
              lamport[i],
              before.stream(),
              before.end() + inSource[i],
              lamport[i] - lag[i],
              apps.get(app[i]),
              terms.tags(i),
              terms.key(i));
      events[places[i]] = new StoredEvent(meta, payloads[i], ends[i] == 1);
    }
  }

  /** The rows in the range that may have one of the cover's terms, ascending. */
  int[] rows(Cover cover, int from, int to) {
    if (cover.isEverything() || cover.terms().size() > MAX_TERMS_TO_FIND)
      return Kinds.range(from, to);
    var found = new BitSet(size);
    for (int table = 0; table < tables.length; table++) {
      var ranks = new BitSet(size);
      for (String term : cover.terms()) tables[table].find(term.getBytes(UTF_8), ranks);
      tableOfRow.mark(table, ranks, found);
    }
    found.clear(0, from);
    found.clear(Math.min(to, size), size);
    if (found.cardinality() == to - from) return Kinds.range(from, to);
    var rows = new int[found.cardinality()];
    for (int i = 0, row = -1; i < rows.length; i++) rows[i] = row = found.nextSetBit(row + 1);
    return rows;
  }

  /** Less than the events take when they are built, by what they have in common. */
  int bytesPerEvent() {
    return (bytes.length + heap.size()) / size;
  }

  /** About how much memory it takes once it has been read. */
  public int heapBytes() {
    int total =
        600
            + bytes.length
            + heap.size()
            + 128 * sources.size()
            + sourceOfRow.heapBytes()
            + tableOfRow.heapBytes();
    for (Table table : tables) total += table.heapBytes();
    return total;
  }
}
