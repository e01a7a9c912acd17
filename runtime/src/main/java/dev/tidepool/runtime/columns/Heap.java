package dev.tidepool.runtime.columns;

import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.bytes.Frames;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The part of a block that zstd compresses. It is unpacked when a cell in it is first read. */
public final class Heap {
  /** Below this, compressing costs more time than it saves. */
  private static final int COMPRESS_FROM_BYTES = 1024;

  private final int size;
  private final byte[] block;
  private final int start;
  private final int end;
  private volatile byte @Nullable [] unpacked;

  /** Leaves the reader just past the heap. */
  public Heap(ByteReader in, int maxBytes) {
    size = in.readIndex(maxBytes);
    int length = in.readCount();
    block = in.source();
    start = in.skip(length);
    end = start + length;
  }

  public static void write(byte[] content, ByteWriter out) {
    out.writeNumber(content.length);
    out.writeBytes(content.length < COMPRESS_FROM_BYTES ? content : Frames.compressed(content));
  }

  public int size() {
    return size;
  }

  byte[] bytes() {
    byte[] content = unpacked;
    if (content != null) return content;
    byte[] stored = Arrays.copyOfRange(block, start, end);
    content = size < COMPRESS_FROM_BYTES ? stored : Frames.open(stored, size);
    if (content.length != size) throw new DamagedDataException("its heap has another size");
    unpacked = content;
    return content;
  }
}
