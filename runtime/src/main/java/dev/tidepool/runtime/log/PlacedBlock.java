package dev.tidepool.runtime.log;

import java.util.List;

/** The bytes of a block at its place in the log, and what is stored about it apart from them. */
@SuppressWarnings("ArrayRecordComponent")
record PlacedBlock(Extent extent, Manifest manifest, byte[] bytes) {
  static PlacedBlock of(long start, List<StoredEvent> events, byte[] bytes) {
    return new PlacedBlock(Extent.of(start, events), Manifest.of(events), bytes);
  }
}
