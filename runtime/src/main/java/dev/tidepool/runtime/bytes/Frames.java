package dev.tidepool.runtime.bytes;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Wraps bytes as: the body, its size before compression (-1 if it is plain), and a CRC-32C. */
public final class Frames {
  private static final int PLAIN = -1;
  private static final int TRAILER_BYTES = 2 * Integer.BYTES;
  private static final int FASTEST_LEVEL = 1;

  private Frames() {}

  public static byte[] plain(byte[] content) {
    return frame(content, PLAIN);
  }

  public static byte[] compressed(byte[] content) {
    return frame(Zstd.compress(content, FASTEST_LEVEL), content.length);
  }

  public static byte[] open(byte[] frame) {
    return open(frame, Integer.MAX_VALUE);
  }

  /** Refuses a frame that would unpack to more than {@code maxBytes}. */
  @SuppressWarnings("ByteBufferBackingArray") // A view wraps its array from the start.
  public static byte[] open(byte[] frame, int maxBytes) {
    ByteBuffer content = view(frame, maxBytes);
    // What zstd has unpacked fills an array of its own.
    return content.limit() == content.capacity() ? content.array() : bytesOf(content);
  }

  public static byte[] bytesOf(ByteBuffer content) {
    var bytes = new byte[content.remaining()];
    content.get(bytes);
    return bytes;
  }

  /** The same without a copy. */
  public static ByteBuffer view(byte[] frame, int maxBytes) {
    int bodyBytes = frame.length - TRAILER_BYTES;
    var buffer = ByteBuffer.wrap(frame);
    if (bodyBytes < 0 || buffer.getInt(bodyBytes + Integer.BYTES) != checksum(frame)) {
      throw new DamagedDataException("its checksum does not match");
    }
    int size = buffer.getInt(bodyBytes);
    if (size == PLAIN) return buffer.limit(bodyBytes);
    if (size < 0 || size > maxBytes) throw new DamagedDataException("it claims " + size + " bytes");
    try {
      return ByteBuffer.wrap(Zstd.decompress(Arrays.copyOf(frame, bodyBytes), size));
    } catch (ZstdException e) {
      throw new DamagedDataException("it does not decompress", e);
    }
  }

  private static byte[] frame(byte[] body, int size) {
    var frame = ByteBuffer.allocate(body.length + TRAILER_BYTES).put(body).putInt(size);
    return frame.putInt(checksum(frame.array())).array();
  }

  private static int checksum(byte[] frame) {
    var crc = new CRC32C();
    crc.update(frame, 0, frame.length - Integer.BYTES);
    return (int) crc.getValue();
  }
}
