package dev.tidepool.runtime.log;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a segment is written from.
 *
 * @param masks for each tag or key, the {@link Segment#maskOfBlock bits} of the blocks that have it
 */
record NewSegment(List<PlacedBlock> blocks, Map<String, long[]> masks) {
  /** The tail has indexed its events already. */
  static NewSegment of(Tail tail) {
    List<PlacedBlock> blocks = tail.packer().blocksFrom(tail.start());
    var maskOfRow = new long[(int) (tail.end() - tail.start())];
    for (int i = 0, row = 0; i < blocks.size(); i++) {
      Arrays.fill(
          maskOfRow,
          row,
          row += blocks.get(i).block().size(),
          Segment.maskOfBlock(i, blocks.size()));
    }
    var masks = new HashMap<String, long[]>();
    tail.forEachTerm(
        (term, rows) -> {
          var mask = new long[1];
          for (int row : rows) mask[0] |= maskOfRow[row];
          masks.put(term, mask);
        });
    return new NewSegment(blocks, masks);
  }

  /** It reads the blocks' tags and keys, and leaves their payloads packed. */
  static NewSegment of(long start, List<EventBlock> unplaced) {
    var blocks = new ArrayList<PlacedBlock>();
    var masks = new HashMap<String, long[]>();
    long next = start;
    for (EventBlock block : unplaced) {
      long bit = Segment.maskOfBlock(blocks.size(), unplaced.size());
      block.forEachTerm(term -> masks.computeIfAbsent(term, unused -> new long[1])[0] |= bit);
      blocks.add(PlacedBlock.of(next, block));
      next += block.size();
    }
    return new NewSegment(blocks, masks);
  }

  Extent extent() {
    return PlacedBlock.extentOf(blocks);
  }

  Commit asCommit() {
    return new Commit(
        blocks,
        all -> blocks.stream().flatMap(placed -> placed.block().events().stream()).toList());
  }
}
