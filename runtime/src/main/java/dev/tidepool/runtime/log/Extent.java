package dev.tidepool.runtime.log;

import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;

/** A stretch of positions, and the range of the lamports and timestamps in it. */
record Extent(
    long start, long end, long minLamport, long maxLamport, long minTimestamp, long maxTimestamp) {

  static Extent read(long start, ByteReader in) {
    return new Extent(
        start,
        start + in.readNumber(),
        in.readSigned(),
        in.readSigned(),
        in.readSigned(),
        in.readSigned());
  }

  void write(ByteWriter out) {
    out.writeNumber(end - start);
    out.writeSigned(minLamport);
    out.writeSigned(maxLamport);
    out.writeSigned(minTimestamp);
    out.writeSigned(maxTimestamp);
  }

  Extent joinedWith(Extent next) {
    return new Extent(
        start,
        next.end,
        Math.min(minLamport, next.minLamport),
        Math.max(maxLamport, next.maxLamport),
        Math.min(minTimestamp, next.minTimestamp),
        Math.max(maxTimestamp, next.maxTimestamp));
  }

  boolean overlaps(long from, long to) {
    return start < to && end > from;
  }

  /** False if the selection's time and key bounds rule out every event here. */
  boolean mayHold(Selection selection) {
    if (selection instanceof Selection.TimeBound bound) {
      return bound.side().includes(Long.compare(minTimestamp, bound.micros()))
          || bound.side().includes(Long.compare(maxTimestamp, bound.micros()));
    }
    if (selection instanceof Selection.KeyBound bound) {
      // At the bound's own lamport the stream decides, and it may be any.
      return bound.side().includes(minLamport <= bound.lamport() ? -1 : 1)
          || bound.side().includes(maxLamport >= bound.lamport() ? 1 : -1);
    }
    if (selection instanceof Selection.And and) return and.parts().stream().allMatch(this::mayHold);
    if (selection instanceof Selection.Or or) return or.parts().stream().anyMatch(this::mayHold);
    return true;
  }

  long minRank(Order order) {
    return order == Order.LOG ? minLamport : minTimestamp;
  }

  long maxRank(Order order) {
    return order == Order.LOG ? maxLamport : maxTimestamp;
  }
}
