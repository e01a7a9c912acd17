package dev.tidepool.runtime.columns;

import dev.tidepool.runtime.bytes.ByteReader;
import java.util.Arrays;
import java.util.BitSet;

/** Cells that are long or unlike each other. They lie side by side in the block's {@link Heap}. */
final class HeapedCells implements Cells {
  private final int count;
  private final Numbers bounds;
  private final Heap heap;

  HeapedCells(ByteReader in, int count, Heap heap) {
    this.count = count;
    this.heap = heap;
    bounds = new Numbers(in, count + 1);
  }

  @Override
  public int[] lengths(int[] rows) {
    var lengths = new int[rows.length];
    // Rows are read once each, so together they are no longer than the heap.
    long left = heap.size();
    for (int i = 0; i < rows.length; i++) {
      lengths[i] = ByteReader.checked(startOf(rows[i] + 1) - startOf(rows[i]), left + 1);
      left -= lengths[i];
    }
    return lengths;
  }

  @Override
  public void copy(int[] rows, int[] lengths, byte[][] targets, int[] starts) {
    byte[] bytes = heap.bytes();
    for (int i = 0; i < rows.length; i++)
      System.arraycopy(bytes, startOf(rows[i]), targets[i], starts[i], lengths[i]);
  }

  @Override
  public void find(byte[] value, BitSet rows) {
    for (int row = 0; row < count; row++) {
      int start = startOf(row);
      if (startOf(row + 1) - start == value.length
          && Arrays.equals(heap.bytes(), start, start + value.length, value, 0, value.length))
        rows.set(row);
    }
  }

  private int startOf(int row) {
    return ByteReader.checked(bounds.get(row), heap.size() + 1L);
  }
}
