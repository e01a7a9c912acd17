package dev.tidepool.runtime.bytes;

/** Finds where items of CBOR (RFC 8949) end, without decoding them. */
public final class Cbor {
  /** In place of a position: the bytes are no CBOR. It carries through further calls. */
  public static final int BROKEN = Integer.MAX_VALUE;

  /** The length of an item that runs until a {@link #BREAK}. */
  public static final long OPEN = -1;

  public static final int BYTES = 2;
  public static final int TEXT = 3;
  public static final int ARRAY = 4;
  public static final int MAP = 5;
  public static final int TAG = 6;
  public static final byte BREAK = (byte) 0xff;

  private static final int MAX_DEPTH = 1_000;

  private Cbor() {}

  public static int typeOf(byte first) {
    return (first & 0xff) >> 5;
  }

  /** Where the first bytes of an item end, which hold its type and a number. */
  public static int endOfHead(byte[] bytes, int at) {
    if (at >= bytes.length) return BROKEN;
    int info = bytes[at] & 31;
    return within(bytes, at + 1, info < 24 || info == 31 ? 0 : 1 << (info - 24));
  }

  /** The number in a whole head: the item's value, length or count. */
  public static long argument(byte[] bytes, int at, int endOfHead) {
    int info = bytes[at] & 31;
    if (info < 24) return info;
    if (info == 31) return OPEN;
    long argument = 0;
    for (int i = at + 1; i < endOfHead; i++)
      argument = argument << 8 | Byte.toUnsignedLong(bytes[i]);
    return argument;
  }

  public static int endOf(byte[] bytes, int at) {
    return endOf(bytes, at, 0);
  }

  /** Small enough to inline for the commonest item, a short text. */
  private static int endOf(byte[] bytes, int at, int depth) {
    if (at >= bytes.length) return BROKEN;
    int length = (bytes[at] & 0xff) - (TEXT << 5);
    return length >= 0 && length < 24
        ? within(bytes, at + 1, length)
        : endOfOther(bytes, at, depth);
  }

  private static int endOfOther(byte[] bytes, int at, int depth) {
    int type = typeOf(bytes[at]);
    int end = endOfHead(bytes, at);
    if (end == BROKEN || type < BYTES || type > TAG) return end;
    if (depth > MAX_DEPTH) return BROKEN;
    if (type == TAG) return endOf(bytes, end, depth + 1);
    long count = argument(bytes, at, end);
    if (type <= TEXT && count != OPEN) return within(bytes, end, count);
    for (long left = count; left != 0 && end != BROKEN; left--) {
      if (left < 0 && end < bytes.length && bytes[end] == BREAK) return end + 1;
      end = endOf(bytes, end, depth + 1);
      if (type == MAP) end = endOf(bytes, end, depth + 1);
    }
    return end;
  }

  private static int within(byte[] bytes, int at, long length) {
    return length < 0 || length > bytes.length - at ? BROKEN : at + (int) length;
  }
}
