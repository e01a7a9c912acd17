package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.Order;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * The unsealed events and their index, in memory. One thread appends. Others may read the positions
 * that were handed to them in a {@link LogView}.
 */
final class Tail {
  private final long start;
  private final long blockWeight;
  private final Packer packer;
  private final Map<String, Rows> rowsByTerm = new ConcurrentHashMap<>();
  private final Map<String, Rows> rowsByStream = new ConcurrentHashMap<>();
  private volatile Columns columns = new Columns(64);
  private volatile long lowestLamport = Long.MAX_VALUE;
  private volatile long lowestTimestamp = Long.MAX_VALUE;
  private int size;
  private long weight;

  Tail(long start, long blockWeight) {
    this.start = start;
    this.blockWeight = blockWeight;
    packer = new Packer(this, blockWeight);
  }

  /** An empty one of the same make. */
  Tail afresh(long newStart) {
    return new Tail(newStart, blockWeight);
  }

  Commit asCommit(List<PlacedBlock> blocks) {
    return new Commit(blocks, extent -> events(extent.start(), extent.end()));
  }

  Packer packer() {
    return packer;
  }

  long start() {
    return start;
  }

  long end() {
    return start + size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  long weight() {
    return weight;
  }

  void add(StoredEvent event) {
    if (size == columns.events.length) columns = columns.doubled();
    columns.set(size, event);
    Metadata meta = event.meta();
    index(rowsByStream, meta.stream());
    if (meta.lamport() < lowestLamport) lowestLamport = meta.lamport();
    if (meta.timestampMicros() < lowestTimestamp) lowestTimestamp = meta.timestampMicros();
    List<String> tags = event.meta().tags();
    for (int i = 0; i < tags.size(); i++) index(rowsByTerm, tags.get(i));
    String key = event.meta().idempotencyKey();
    if (key != null) index(rowsByTerm, key);
    size++;
    weight += event.weight();
  }

  StoredEvent event(int row) {
    return columns.events[row];
  }

  List<StoredEvent> events(int[] rows) {
    StoredEvent[] all = columns.events;
    var events = new StoredEvent[rows.length];
    for (int i = 0; i < rows.length; i++) events[i] = all[rows[i]];
    return Arrays.asList(events);
  }

  List<StoredEvent> events(long from, long to) {
    return Arrays.asList(columns.events).subList((int) (from - start), (int) (to - start));
  }

  /** The candidate rows between two positions, ascending. */
  int[] rows(Search search, long from, long to) {
    int first = (int) Math.max(0, from - start);
    int last = (int) Math.max(first, to - start);
    Cover cover = search.cover(term -> rowsOf(term).size);
    if (cover.isEverything()) return IntStream.range(first, last).toArray();
    if (cover.terms().size() == 1)
      return rowsOf(cover.terms().iterator().next()).between(first, last);
    var union = new BitSet();
    for (String term : cover.terms()) {
      for (int row : rowsOf(term).between(first, last)) union.set(row - first);
    }
    return union.stream().map(row -> row + first).toArray();
  }

  /** Empty unless this tail has that event. */
  OptionalLong positionOf(String stream, long offset) {
    Rows rows = rowsByStream.getOrDefault(stream, Rows.NONE);
    int count = rows.size;
    int[] known = rows.rows;
    long index = count == 0 ? -1 : offset - event(known[0]).meta().offset();
    return index < 0 || index >= count
        ? OptionalLong.empty()
        : OptionalLong.of(start + known[(int) index]);
  }

  /** A position before which every event of this tail has a lower rank. */
  long firstReaching(Order order, long rank, long to) {
    long[] highest = columns.highest(order);
    int low = 0;
    int high = (int) Math.max(0, to - start);
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (highest[middle] < rank) low = middle + 1;
      else high = middle;
    }
    return start + low;
  }

  /** No event of this tail has a lower rank. */
  long lowest(Order order) {
    return order == Order.LOG ? lowestLamport : lowestTimestamp;
  }

  /** The highest rank before a position. */
  OptionalLong highest(Order order, long to) {
    return to <= start
        ? OptionalLong.empty()
        : OptionalLong.of(columns.highest(order)[(int) (to - start) - 1]);
  }

  void forEachTerm(BiConsumer<String, int[]> visitor) {
    rowsByTerm.forEach((term, rows) -> visitor.accept(term, rows.between(0, size)));
  }

  private Rows rowsOf(String term) {
    return rowsByTerm.getOrDefault(term, Rows.NONE);
  }

  private void index(Map<String, Rows> index, String name) {
    Rows rows = index.get(name);
    if (rows == null) {
      rows = new Rows();
      index.put(name, rows);
    }
    rows.add(size);
  }

  /** The events, and beside each the highest lamport and timestamp up to it. */
  private static final class Columns {
    final StoredEvent[] events;
    final long[] highestLamport;
    final long[] highestTimestamp;

    Columns(int capacity) {
      events = new StoredEvent[capacity];
      highestLamport = new long[capacity];
      highestTimestamp = new long[capacity];
    }

    void set(int row, StoredEvent event) {
      events[row] = event;
      raise(highestLamport, row, event.meta().lamport());
      raise(highestTimestamp, row, event.meta().timestampMicros());
    }

    long[] highest(Order order) {
      return order == Order.LOG ? highestLamport : highestTimestamp;
    }

    Columns doubled() {
      var larger = new Columns(2 * events.length);
      System.arraycopy(events, 0, larger.events, 0, events.length);
      System.arraycopy(highestLamport, 0, larger.highestLamport, 0, events.length);
      System.arraycopy(highestTimestamp, 0, larger.highestTimestamp, 0, events.length);
      return larger;
    }

    private static void raise(long[] highest, int row, long value) {
      highest[row] = row == 0 ? value : Math.max(value, highest[row - 1]);
    }
  }

  /** A posting list. A reader takes the size first, so the array it then finds is long enough. */
  private static final class Rows {
    static final Rows NONE = new Rows();
    private static final AtomicIntegerFieldUpdater<Rows> SIZE =
        AtomicIntegerFieldUpdater.newUpdater(Rows.class, "size");

    private volatile int[] rows = new int[2];
    private volatile int size;

    void add(int row) {
      int count = size;
      // A key may spell the same as one of its event's tags.
      if (count > 0 && rows[count - 1] == row) return;
      if (count == rows.length) rows = Arrays.copyOf(rows, 4 * count);
      rows[count] = row;
      SIZE.lazySet(this, count + 1);
    }

    int[] between(int from, int to) {
      int count = size;
      int[] known = rows;
      return Arrays.copyOfRange(known, indexOf(known, count, from), indexOf(known, count, to));
    }

    private static int indexOf(int[] rows, int count, int row) {
      int found = Arrays.binarySearch(rows, 0, count, row);
      return found >= 0 ? found : -found - 1;
    }
  }
}
