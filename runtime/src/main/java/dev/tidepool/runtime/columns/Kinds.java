package dev.tidepool.runtime.columns;

import dev.tidepool.runtime.bytes.ByteReader;
import java.util.Arrays;
import java.util.BitSet;

/** A column that sorts rows into a few kinds, and ranks the rows of each kind from 0. */
public final class Kinds {
  private final int[] sizes;
  private final Numbers kinds;

  /** Empty if there is one kind. */
  private final int[] ranks;

  /** Reads what {@link Numbers#write} wrote. */
  public Kinds(ByteReader in, int rows, int kindCount) {
    kinds = new Numbers(in, rows);
    sizes = new int[kindCount];
    if (kindCount == 1) sizes[0] = rows;
    ranks = kindCount == 1 ? new int[0] : kindsOf(range(0, rows));
    for (int row = 0; row < ranks.length; row++) ranks[row] = sizes[ranks[row]]++;
  }

  public static int[] range(int from, int to) {
    var rows = new int[to - from];
    for (int i = 0; i < rows.length; i++) rows[i] = from + i;
    return rows;
  }

  public static int[] pick(int[] values, int[] places) {
    var picked = new int[places.length];
    for (int i = 0; i < places.length; i++) picked[i] = values[places[i]];
    return picked;
  }

  public int[] kindsOf(int[] rows) {
    return kinds.indexes(rows, sizes.length);
  }

  /** For each row, how many of the same kind come before it. */
  public int[] ranksOf(int[] rows) {
    return ranks.length == 0 ? rows : pick(ranks, rows);
  }

  /** Where among the rows those of one kind are. */
  public int[] placesOf(int kind, int[] rows) {
    if (ranks.length == 0) return range(0, rows.length);
    var places = new int[rows.length];
    int found = 0;
    for (int i = 0; i < rows.length; i++) {
      if (kinds.get(rows[i]) == kind) places[found++] = i;
    }
    return Arrays.copyOf(places, found);
  }

  /** Sets the bits of the rows of one kind that have these ranks. */
  public void mark(int kind, BitSet wantedRanks, BitSet rows) {
    if (ranks.length == 0) rows.or(wantedRanks);
    if (wantedRanks.isEmpty()) return;
    for (int row = 0; row < ranks.length; row++) {
      if (wantedRanks.get(ranks[row]) && kinds.get(row) == kind) rows.set(row);
    }
  }

  public int sizeOf(int kind) {
    return sizes[kind];
  }

  public int heapBytes() {
    return Integer.BYTES * ranks.length;
  }
}
