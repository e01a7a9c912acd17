package dev.tidepool.runtime.log;

import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What stays in memory of a sealed tail. A term's posting list is one {@code long} with a bit per
 * block, and past 64 blocks, neighbours share a bit.
 *
 * @param streamEnds for each stream with events here, the offset after its last
 * @param pages how many pages the postings are spread over, by the hash of their terms; 0 for a
 *     segment that stands for a damaged commit, which has only its filter
 */
record Segment(
    Extent extent,
    List<Extent> blocks,
    Map<String, Long> streamEnds,
    int pages,
    TermFilter filter) {
  static final int MASK_BITS = Long.SIZE;

  static Segment of(
      List<Extent> blocks, Map<String, Long> streamEnds, int pages, TermFilter filter) {
    Extent whole = blocks.stream().reduce(Extent::joinedWith).orElseThrow();
    return new Segment(whole, List.copyOf(blocks), streamEnds, pages, filter);
  }

  static long endOf(List<Segment> segments) {
    return segments.isEmpty() ? 0 : segments.get(segments.size() - 1).extent().end();
  }

  static Segment decode(long start, byte[] bytes) {
    var in = new ByteReader(bytes);
    var blocks = new ArrayList<Extent>();
    for (int left = in.readCount(); left > 0; left--) {
      blocks.add(Extent.read(blocks.isEmpty() ? start : blocks.get(blocks.size() - 1).end(), in));
    }
    var streamEnds = new HashMap<String, Long>();
    for (int left = in.readCount(); left > 0; left--)
      streamEnds.put(in.readText(), in.readNumber());
    return of(blocks, streamEnds, (int) in.readNumber(), new TermFilter(in.readBytes()));
  }

  byte[] encode() {
    var out = new ByteWriter();
    out.writeNumber(blocks.size());
    for (Extent block : blocks) block.write(out);
    out.writeNumber(streamEnds.size());
    streamEnds.forEach(
        (stream, end) -> {
          out.writeText(stream);
          out.writeNumber(end);
        });
    out.writeNumber(pages);
    out.writeBytes(filter.bits());
    return out.toBytes();
  }

  static long maskOfBlock(int index, int blocks) {
    return 1L << (blocks <= MASK_BITS ? index : index * MASK_BITS / blocks);
  }
}
