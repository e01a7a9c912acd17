package dev.tidepool.runtime.columns;

import dev.tidepool.runtime.bytes.ByteReader;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Short cells, cut into {@link Words} with a column of {@link Numbers} for each word. So the bytes
 * that all cells share take no room. Where cells repeat, each row only names its entry.
 */
final class PackedCells implements Cells {
  static final int MAX_WORDS = 8;

  private final int count;
  private final int entries;
  private final @Nullable Numbers entryOfRow;
  private final Numbers lengths;
  private final Numbers[] words;

  PackedCells(ByteReader in, int count, int wordCount) {
    this.count = count;
    entries = in.readIndex(count + 1);
    entryOfRow = entries < count ? new Numbers(in, count) : null;
    lengths = new Numbers(in, entries);
    words = new Numbers[wordCount];
    for (int i = 0; i < wordCount; i++) words[i] = new Numbers(in, entries);
  }

  @Override
  public int[] lengths(int[] rows) {
    return lengths.indexes(entriesOf(rows), words.length * Long.BYTES + 1);
  }

  @Override
  public void copy(int[] rows, int[] cellLengths, byte[][] targets, int[] starts) {
    int[] entry = entriesOf(rows);
    for (int i = 0; i < words.length; i++) {
      long[] word = words[i].get(entry);
      for (int place = 0; place < rows.length; place++)
        Words.put(targets[place], starts[place] + i * Long.BYTES, word[place]);
    }
  }

  /** Rows with one entry share their text. */
  @Override
  public String[] texts(int[] rows) {
    if (entryOfRow == null) return Cells.super.texts(rows);
    int[] entry = entriesOf(rows);
    // Counted from 1.
    var placeOfEntry = new int[entries];
    var firstRows = new int[rows.length];
    int distinct = 0;
    for (int i = 0; i < rows.length; i++) {
      if (placeOfEntry[entry[i]] > 0) continue;
      firstRows[distinct++] = rows[i];
      placeOfEntry[entry[i]] = distinct;
    }
    String[] shared = Cells.super.texts(Arrays.copyOf(firstRows, distinct));
    var texts = new String[rows.length];
    for (int i = 0; i < rows.length; i++) texts[i] = shared[placeOfEntry[entry[i]] - 1];
    return texts;
  }

  @Override
  public void find(byte[] value, BitSet rows) {
    if (value.length > words.length * Long.BYTES || !lengths.mayHold(value.length)) return;
    var wanted = new long[words.length];
    for (int i = 0; i < words.length; i++) {
      wanted[i] = Words.get(value, i * Long.BYTES, value.length);
      if (!words[i].mayHold(wanted[i])) return;
    }
    // Names differ at their ends.
    int last = Math.max(0, value.length - 1) / Long.BYTES;
    for (int entry = -1; (entry = words[last].find(wanted[last], entry + 1, entries)) < entries; ) {
      if (holds(entry, wanted, value.length)) mark(entry, rows);
    }
  }

  private boolean holds(int entry, long[] wanted, int length) {
    for (int i = 0; i < words.length; i++) {
      if (words[i].get(entry) != wanted[i]) return false;
    }
    return lengths.get(entry) == length;
  }

  private void mark(int entry, BitSet rows) {
    Numbers column = entryOfRow;
    if (column == null) rows.set(entry);
    else if (entries == 1) rows.set(0, count);
    else for (int row = -1; (row = column.find(entry, row + 1, count)) < count; ) rows.set(row);
  }

  private int[] entriesOf(int[] rows) {
    return entryOfRow == null ? rows : entryOfRow.indexes(rows, entries);
  }
}
