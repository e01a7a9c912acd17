package dev.tidepool.runtime.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;

/** Writes what a {@link ByteReader} reads. */
public final class ByteWriter {
  private byte[] bytes;
  private int size;

  public ByteWriter() {
    this(64);
  }

  public ByteWriter(int expectedSize) {
    bytes = new byte[expectedSize];
  }

  /** Seven bits a byte, so small numbers are short. */
  public void writeNumber(long value) {
    reserve(10);
    long rest = value;
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) bytes[size++] = (byte) (rest | 0x80);
    bytes[size++] = (byte) rest;
  }

  /** Short for numbers near zero, on either side. */
  public void writeSigned(long value) {
    writeNumber((value << 1) ^ (value >> 63));
  }

  public void writeText(String text) {
    writeBytes(text.getBytes(UTF_8));
  }

  public void writeFlag(boolean flag) {
    writeNumber(flag ? 1 : 0);
  }

  public <T> void writeList(Collection<T> items, Consumer<T> writeItem) {
    writeNumber(items.size());
    items.forEach(writeItem);
  }

  public void writeBytes(byte[] data) {
    writeNumber(data.length);
    writeRaw(data);
  }

  /** The bytes alone, without their length. */
  public void writeRaw(byte[] data) {
    writeRaw(data, 0, data.length);
  }

  public void writeRaw(byte[] data, int from, int to) {
    reserve(to - from);
    System.arraycopy(data, from, bytes, size, to - from);
    size += to - from;
  }

  public void writeRaw(ByteWriter other) {
    writeRaw(other.bytes, 0, other.size);
  }

  public int size() {
    return size;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  private void reserve(int more) {
    if (bytes.length - size < more) bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * size));
  }
}
