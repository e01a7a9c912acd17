package dev.tidepool.runtime.columns;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes byte strings eight bytes at a time, with the first byte highest. */
public final class Words {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Words() {}

  /** The eight bytes from {@code at} on, with zeros in place of those from {@code end} on. */
  static long get(byte[] bytes, int at, int end) {
    int length = Math.min(end - at, Long.BYTES);
    if (length <= 0) return 0;
    long word = 0;
    int from = Math.min(at, bytes.length - Long.BYTES);
    if (from >= 0) word = (long) WORDS.get(bytes, from) << (Byte.SIZE * (at - from));
    else
      for (int i = 0; i < length; i++)
        word |= (bytes[at + i] & 0xffL) << (Long.SIZE - Byte.SIZE * (i + 1));
    return word & -1L << (Long.SIZE - Byte.SIZE * length);
  }

  /**
   * Whether the bytes from {@code at} on begin with the part. For a short one, it beats the JDK's
   * comparison.
   */
  public static boolean haveSame(byte[] part, byte[] bytes, int at) {
    for (int i = 0; i < part.length; i += Long.BYTES) {
      if (get(part, i, part.length) != get(bytes, at + i, at + part.length)) return false;
    }
    return true;
  }

  /** Writes as much of the word as the array has room for. */
  static void put(byte[] bytes, int at, long word) {
    if (at <= bytes.length - Long.BYTES) WORDS.set(bytes, at, word);
    else
      for (int i = at; i < bytes.length; i++)
        bytes[i] = (byte) (word >>> (Long.SIZE - Byte.SIZE * (i - at + 1)));
  }
}
