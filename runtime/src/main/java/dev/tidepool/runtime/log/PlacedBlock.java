package dev.tidepool.runtime.log;

import java.util.List;

/** A block at its place in the log, and what is stored about it apart from its bytes. */
record PlacedBlock(Extent extent, Manifest manifest, EventBlock block) {
  static PlacedBlock of(long start, EventBlock block) {
    return new PlacedBlock(block.extentAt(start), block.manifest(), block);
  }

  static Extent extentOf(List<PlacedBlock> neighbours) {
    Extent whole = neighbours.get(0).extent;
    for (PlacedBlock block : neighbours) whole = whole.joinedWith(block.extent);
    return whole;
  }
}
