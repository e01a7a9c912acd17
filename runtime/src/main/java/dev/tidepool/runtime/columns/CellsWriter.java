package dev.tidepool.runtime.columns;

import dev.tidepool.runtime.bytes.ByteWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a column of byte strings, and stores it as {@link PackedCells} or {@link HeapedCells}.
 */
public final class CellsWriter {
  /** Fewer cells do not repay the columns of their words. */
  private static final int MIN_PACKED = 8;

  /** Past this, zstd may do much better. */
  private static final int MAX_PACKED_BITS = 96;

  /** One long cell widens every row, and the largest batch must still fit a message. */
  private static final int MAX_ADDED_BITS = 16;

  /** If nearly all of so many cells differ, the rest are not searched for repeats. */
  private static final int SAMPLE = 48;

  private byte[][] sources;

  /** Where each cell starts in its source, and where it ends. */
  private int[] bounds;

  private int count;
  private int longest;
  private long totalBytes;

  public CellsWriter(int expectedCount) {
    sources = new byte[expectedCount][];
    bounds = new int[2 * expectedCount];
  }

  public void add(byte[] cell) {
    add(cell, 0, cell.length);
  }

  public void add(byte[] source, int from, int to) {
    if (count == sources.length) {
      sources = Arrays.copyOf(sources, 2 * count);
      bounds = Arrays.copyOf(bounds, 4 * count);
    }
    bounds[2 * count] = from;
    bounds[2 * count + 1] = to;
    sources[count++] = source;
    longest = Math.max(longest, to - from);
    totalBytes += to - from;
  }

  /** There must be at least one cell. */
  public void write(ByteWriter out, ByteWriter heap) {
    if (count >= MIN_PACKED && longest <= PackedCells.MAX_WORDS * Long.BYTES && writePacked(out))
      return;
    var inHeap = new long[count + 1];
    inHeap[0] = heap.size();
    for (int row = 0; row < count; row++) {
      heap.writeRaw(sources[row], bounds[2 * row], bounds[2 * row + 1]);
      inHeap[row + 1] = heap.size();
    }
    out.writeNumber(0);
    Numbers.writeSloping(inHeap, out);
  }

  private boolean writePacked(ByteWriter out) {
    long[][] columns = lengthsAndWords();
    var ranges = new Numbers.Range[columns.length];
    int bits = 0;
    for (int i = 0; i < columns.length; i++) {
      ranges[i] = Numbers.Range.of(columns[i]);
      bits += ranges[i].width();
    }
    int maxBits = (int) Math.min(MAX_PACKED_BITS, Byte.SIZE * totalBytes / count + MAX_ADDED_BITS);
    // Naming its entry takes a row up to about a byte, and there must be a gain.
    int maxEntries =
        bits <= Byte.SIZE ? 1 : count * Math.min(maxBits, (bits - Byte.SIZE) * 3 / 4) / bits;
    var entryOfRow = new long[count];
    int[] firstRows = bits == 0 ? new int[1] : findEntries(columns, entryOfRow, maxEntries);
    if (firstRows == null && bits > maxBits) return false;
    out.writeNumber(columns.length - 1L);
    out.writeNumber(firstRows == null ? count : firstRows.length);
    if (firstRows != null) Numbers.write(entryOfRow, out);
    for (int i = 0; i < columns.length; i++)
      Numbers.write(
          firstRows == null ? columns[i] : pick(columns[i], firstRows), ranges[i], 0, out);
    return true;
  }

  private long[][] lengthsAndWords() {
    var columns = new long[2 + Math.max(0, longest - 1) / Long.BYTES][];
    for (int i = 0; i < columns.length; i++) columns[i] = new long[count];
    for (int row = 0; row < count; row++)
      columns[0][row] = (long) bounds[2 * row + 1] - bounds[2 * row];
    for (int word = 1; word < columns.length; word++) {
      long[] column = columns[word];
      int skip = (word - 1) * Long.BYTES;
      for (int row = 0; row < count; row++)
        column[row] = Words.get(sources[row], bounds[2 * row] + skip, bounds[2 * row + 1]);
    }
    return columns;
  }

  /** Gives the first row of each distinct cell, or null if there are too many. */
  private int @Nullable [] findEntries(long[][] columns, long[] entryOfRow, int maxEntries) {
    var firstRows = new int[maxEntries];
    // An open hash table of entries, counted from 1.
    var slots = new int[Integer.highestOneBit(4 * maxEntries + 1)];
    int entries = 0;
    for (int row = 0; row < count; row++) {
      long hash = 0;
      for (long[] column : columns)
        hash = Long.rotateLeft(hash + Long.reverseBytes(column[row]), 5) * 0x9e3779b97f4a7c15L;
      int slot = (int) (hash >>> 48) & (slots.length - 1);
      while (slots[slot] != 0 && !areEqual(columns, firstRows[slots[slot] - 1], row))
        slot = (slot + 1) & (slots.length - 1);
      if (slots[slot] == 0) {
        if (entries == maxEntries || (row >= SAMPLE && entries > row * 9 / 10)) return null;
        firstRows[entries++] = row;
        slots[slot] = entries;
      }
      entryOfRow[row] = slots[slot] - 1L;
    }
    return Arrays.copyOf(firstRows, entries);
  }

  private static boolean areEqual(long[][] columns, int row, int other) {
    for (long[] column : columns) {
      if (column[row] != column[other]) return false;
    }
    return true;
  }

  private static long[] pick(long[] column, int[] rows) {
    var picked = new long[rows.length];
    for (int i = 0; i < rows.length; i++) picked[i] = column[rows[i]];
    return picked;
  }
}
