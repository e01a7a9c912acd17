package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;

import java.util.List;

/** The bytes of a block at its place in the log, and what is stored about it apart from them. */
@SuppressWarnings("ArrayRecordComponent")
record PlacedBlock(Extent extent, Manifest manifest, TermFilter filter, byte[] bytes) {
  static PlacedBlock of(long start, List<StoredEvent> events, byte[] bytes) {
    return new PlacedBlock(Extent.of(start, events), Manifest.of(events), filterOf(events), bytes);
  }

  /** It serves only while the block is damaged in the tail, so its size is a guess. */
  private static TermFilter filterOf(List<StoredEvent> events) {
    var filter = new TermFilter(events.size() + Long.BYTES);
    for (StoredEvent event : events) {
      Metadata meta = event.meta();
      for (int i = 0; i < meta.tags().size(); i++) filter.add(meta.tags().get(i));
      if (meta.idempotencyKey() != null) filter.add(meta.idempotencyKey());
    }
    return filter;
  }
}
