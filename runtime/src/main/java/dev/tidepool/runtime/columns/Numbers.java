package dev.tidepool.runtime.columns;

import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A column of numbers. Each takes as many bits as the column's range needs, and no more. */
public final class Numbers {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Each value is {@code least + (code << shift)}, for a code of so many bits. */
  record Range(long least, int shift, int width) {
    static Range of(long[] values) {
      long least = values[0];
      long most = least;
      long varying = 0;
      for (long value : values) {
        least = Math.min(least, value);
        most = Math.max(most, value);
        varying |= value ^ values[0];
      }
      int shift = Long.numberOfTrailingZeros(varying) % Long.SIZE;
      int width = Long.SIZE - Long.numberOfLeadingZeros((most - least) >>> shift);
      // A value must lie within one word that starts at a whole byte.
      return width > Long.SIZE - 7
          ? new Range(least, 0, Long.SIZE)
          : new Range(least, shift, width);
    }
  }

  private final byte[] bytes;
  private final int start;
  private final int width;
  private final int shift;
  private final long mask;
  private final long least;
  private final long slope;

  /** Leaves the reader just past the column. */
  public Numbers(ByteReader in, int count) {
    int layout = in.readIndex(2 * (Long.SIZE + 1));
    width = layout >>> 1;
    slope = (layout & 1) == 0 ? 0 : in.readSigned();
    least = in.readSigned();
    shift = width == 0 ? 0 : in.readIndex(Long.SIZE);
    mask = width == 0 ? 0 : -1L >>> -width;
    bytes = in.source();
    start = in.skip(bytesFor(count, width));
  }

  /** With room to read a whole word from where the last value begins. */
  private static int bytesFor(int count, int width) {
    return width == 0 || count == 0 ? 0 : (count - 1) * width / Byte.SIZE + Long.BYTES;
  }

  /** There must be at least one value. */
  public static void write(long[] values, ByteWriter out) {
    write(values, Range.of(values), 0, out);
  }

  /** For values that tend to lie on a line. It stores how far each is from that line. */
  public static void writeSloping(long[] values, ByteWriter out) {
    long slope = (values[values.length - 1] - values[0]) / Math.max(1, values.length - 1);
    var offLine = new long[values.length];
    for (int i = 0; i < values.length; i++) offLine[i] = values[i] - slope * i;
    write(offLine, Range.of(offLine), slope, out);
  }

  static void write(long[] values, Range range, long slope, ByteWriter out) {
    out.writeNumber(2L * range.width + (slope == 0 ? 0 : 1));
    if (slope != 0) out.writeSigned(slope);
    out.writeSigned(range.least);
    if (range.width == 0) return;
    out.writeNumber(range.shift);
    int size = bytesFor(values.length, range.width);
    var packed = new byte[size + Long.BYTES];
    int at = 0;
    long word = 0;
    int filled = 0;
    for (long value : values) {
      long code = (value - range.least) >>> range.shift;
      word |= code << filled;
      filled += range.width;
      if (filled < Long.SIZE) continue;
      WORDS.set(packed, at, word);
      at += Long.BYTES;
      filled -= Long.SIZE;
      word = filled == 0 ? 0 : code >>> (range.width - filled);
    }
    if (filled > 0) WORDS.set(packed, at, word);
    out.writeRaw(packed, 0, size);
  }

  public long get(int row) {
    return least + slope * row + (width == 0 ? 0 : codeOf(row) << shift);
  }

  /** A row at a time takes several times as long. */
  public long[] get(int[] rows) {
    var values = new long[rows.length];
    if (width == 0 && slope == 0) Arrays.fill(values, least);
    else for (int i = 0; i < rows.length; i++) values[i] = get(rows[i]);
    return values;
  }

  /** Values that must be below the size, or the column is damaged. */
  public int[] indexes(int[] rows, int size) {
    var indexes = new int[rows.length];
    if (width == 0 && slope == 0)
      Arrays.fill(indexes, rows.length == 0 ? 0 : ByteReader.checked(least, size));
    else for (int i = 0; i < rows.length; i++) indexes[i] = ByteReader.checked(get(rows[i]), size);
    return indexes;
  }

  /** The first row in the range that has the value, or the range's end. There must be no slope. */
  int find(long value, int from, int to) {
    if (width == 0) return value == least ? from : to;
    long code = (value - least) >>> shift;
    int row = from;
    while (row < to && codeOf(row) != code) row++;
    return row;
  }

  private long codeOf(int row) {
    int bit = row * width;
    return (long) WORDS.get(bytes, start + (bit >>> 3)) >>> (bit & 7) & mask;
  }

  /** False if no row of a column without a slope has the value. */
  boolean mayHold(long value) {
    return ((value - least) & ~(mask << shift)) == 0;
  }
}
