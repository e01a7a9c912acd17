package dev.tidepool.runtime.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Reads what a {@link ByteWriter} wrote, or throws a {@link DamagedDataException}. */
public final class ByteReader {
  private final byte[] bytes;
  private int position;

  public ByteReader(byte[] bytes) {
    this.bytes = bytes;
  }

  public long readNumber() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE && position < bytes.length; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) return value;
    }
    throw new DamagedDataException("a number has no end");
  }

  public long readSigned() {
    long folded = readNumber();
    return (folded >>> 1) ^ -(folded & 1);
  }

  /** The number of things that follow, each at least a byte long. It is safe to allocate. */
  public int readCount() {
    long count = readNumber();
    return checked(count, remaining() + 1L);
  }

  public int readIndex(int size) {
    return checked(readNumber(), size);
  }

  public String readText() {
    int length = readCount();
    return new String(bytes, skip(length), length, UTF_8);
  }

  public boolean readFlag() {
    return readIndex(2) == 1;
  }

  public <T> List<T> readList(Supplier<T> readItem) {
    var items = new ArrayList<T>();
    for (int left = readCount(); left > 0; left--) items.add(readItem.get());
    return items;
  }

  public byte[] readBytes() {
    int length = readCount();
    int start = skip(length);
    return Arrays.copyOfRange(bytes, start, start + length);
  }

  /** Returns where the skipped bytes begin. */
  public int skip(long length) {
    int start = position;
    position += checked(length, remaining() + 1L);
    return start;
  }

  public void skipNumbers(int count) {
    for (int left = count; left > 0; left--) readNumber();
  }

  /** All of the bytes, for a reader that keeps its own place in them. */
  public byte[] source() {
    return bytes;
  }

  public int remaining() {
    return bytes.length - position;
  }

  public static int checked(long value, long limit) {
    if (value < 0 || value >= limit) throw new DamagedDataException("a size is out of range");
    return (int) value;
  }
}
