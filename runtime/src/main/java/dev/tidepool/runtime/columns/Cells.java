package dev.tidepool.runtime.columns;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.runtime.bytes.ByteReader;
import java.util.BitSet;

/**
 * A column of byte strings, as a {@link CellsWriter} wrote it. It is read for many rows at once,
 * which keeps each loop tight. Any thread may read it.
 */
public sealed interface Cells permits PackedCells, HeapedCells {
  /** Leaves the reader just past the column. */
  static Cells read(ByteReader in, int count, Heap heap) {
    int words = in.readIndex(PackedCells.MAX_WORDS + 1);
    return words == 0 ? new HeapedCells(in, count, heap) : new PackedCells(in, count, words);
  }

  /** For each row: the first frame, its cell of the first column, the second frame and so on. */
  static byte[][] join(byte[][] frames, Cells[] columns, int[] rows) {
    int framed = 0;
    for (byte[] frame : frames) framed += frame.length;
    var lengths = new int[columns.length][];
    for (int i = 0; i < columns.length; i++) lengths[i] = columns[i].lengths(rows);
    var joined = new byte[rows.length][];
    for (int place = 0; place < rows.length; place++) {
      int length = framed;
      for (int[] column : lengths) length += column[place];
      joined[place] = new byte[length];
    }
    var starts = new int[rows.length];
    for (int i = 0; i < frames.length; i++) {
      append(frames[i], joined, starts);
      if (i == columns.length) break;
      columns[i].copy(rows, lengths[i], joined, starts);
      for (int place = 0; place < rows.length; place++) starts[place] += lengths[i][place];
    }
    return joined;
  }

  private static void append(byte[] frame, byte[][] targets, int[] starts) {
    for (int at = 0; at < frame.length; at += Long.BYTES) {
      long word = Words.get(frame, at, frame.length);
      for (int place = 0; place < targets.length; place++)
        Words.put(targets[place], starts[place] + at, word);
    }
    for (int place = 0; place < targets.length; place++) starts[place] += frame.length;
  }

  int[] lengths(int[] rows);

  /** Copies each row's cell to its start in its target, and may overwrite what follows it there. */
  void copy(int[] rows, int[] lengths, byte[][] targets, int[] starts);

  /** Sets the bit of each row whose cell equals the value. */
  void find(byte[] value, BitSet rows);

  default byte[][] bytes(int[] rows) {
    return join(new byte[][] {{}, {}}, new Cells[] {this}, rows);
  }

  default String[] texts(int[] rows) {
    byte[][] cells = bytes(rows);
    var texts = new String[rows.length];
    for (int i = 0; i < rows.length; i++) texts[i] = new String(cells[i], UTF_8);
    return texts;
  }
}
