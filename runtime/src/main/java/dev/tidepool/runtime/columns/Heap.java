package dev.tidepool.runtime.columns;

import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.bytes.Frames;
import org.jspecify.annotations.Nullable;

/** The part of a block that zstd compresses. It is unpacked when a cell in it is first read. */
public final class Heap {
  /** Below this, compressing costs more time than it saves. */
  private static final int COMPRESS_FROM_BYTES = 1024;

  private final int size;
  private final byte[] stored;
  private volatile byte @Nullable [] unpacked;

  /** Leaves the reader just past the heap. */
  public Heap(ByteReader in, int maxBytes) {
    size = in.readIndex(maxBytes);
    stored = in.readBytes();
  }

  public static void write(byte[] content, ByteWriter out) {
    out.writeNumber(content.length);
    out.writeBytes(content.length < COMPRESS_FROM_BYTES ? content : Frames.compressed(content));
  }

  public int size() {
    return size;
  }

  /** What it takes in memory once it is unpacked. */
  public int heapBytes() {
    return stored.length + size;
  }

  byte[] bytes() {
    byte[] content = unpacked;
    if (content != null) return content;
    content = size < COMPRESS_FROM_BYTES ? stored : Frames.open(stored, size);
    if (content.length != size) throw new DamagedDataException("its heap has another size");
    unpacked = content;
    return content;
  }
}
