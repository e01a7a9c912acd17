package dev.tidepool.runtime.log;

import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A page of a segment's index: for each of some terms, a mask of the blocks that have it. Terms are
 * told apart by hash alone, and a clash only adds candidates.
 */
final class Postings {
  private static final VarHandle HASHES =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  private final ByteWriter hashes = new ByteWriter();
  private final ByteWriter masks = new ByteWriter();

  /** An entity's blocks lie close together, so a mask is stored from its first bit on. */
  void add(TermFilter.Probe term, long mask) {
    hashes.writeRaw(ByteBuffer.allocate(Integer.BYTES).putInt(term.termHash()).array());
    int first = Long.numberOfTrailingZeros(mask);
    masks.writeNumber(first);
    masks.writeNumber(mask >>> first >>> 1);
  }

  byte[] encode() {
    var out = new ByteWriter(hashes.size() + masks.size() + 16);
    out.writeNumber(hashes.size());
    out.writeRaw(hashes);
    out.writeRaw(masks);
    return out.toBytes();
  }

  static long maskOf(TermFilter.Probe term, byte[] page) {
    var in = new ByteReader(page);
    int size = in.readCount();
    int start = in.skip(size);
    long mask = 0;
    for (int entry = 0, passed = 0; entry < size / Integer.BYTES; entry++) {
      if ((int) HASHES.get(page, start + entry * Integer.BYTES) != term.termHash()) continue;
      in.skipNumbers(2 * (entry - passed));
      long first = in.readNumber();
      mask |= (in.readNumber() << 1 | 1) << first;
      passed = entry + 1;
    }
    return mask;
  }
}
