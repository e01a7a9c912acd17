package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.log.Damage.Place;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeSet;

/**
 * The tail on disk. Each block of a commit is two rows, its events and then a summary of them, and
 * either tells that the other is missing. They are neighbours so that a small commit still writes
 * one page.
 */
final class TailRows {
  /** Damage to any row of a tail that is in memory has one remedy, which is to seal it. */
  static final Place ANYWHERE = new Place(Shelf.TAIL, 0);

  private final Shelves shelves;
  private final Archive archive;

  private final long blockWeight;

  TailRows(Shelves shelves, Archive archive, long blockWeight) {
    this.blockWeight = blockWeight;
    this.shelves = shelves;
    this.archive = archive;
  }

  void put(Tail tail, List<PlacedBlock> blocks) {
    for (PlacedBlock block : blocks) {
      Extent extent = block.extent();
      var summary = new ByteWriter(256);
      extent.write(summary);
      summary.writeBytes(filterOf(tail.events(extent.start(), extent.end())).bits());
      block.manifest().write(summary);
      shelves.put(Shelf.TAIL, 2 * extent.start(), block.block().bytes());
      shelves.put(Shelf.TAIL, 2 * extent.start() + 1, summary.toBytes());
    }
  }

  /** It serves only while the block is damaged, so its size is a guess. */
  private static TermFilter filterOf(List<StoredEvent> events) {
    var filter = new TermFilter(events.size() + Long.BYTES);
    for (StoredEvent event : events) {
      Metadata meta = event.meta();
      for (int i = 0; i < meta.tags().size(); i++) filter.add(meta.tags().get(i));
      if (meta.idempotencyKey() != null) filter.add(meta.idempotencyKey());
    }
    return filter;
  }

  /**
   * Reads the tail that follows the segments. If a commit's events are damaged, the whole tail is
   * sealed and added to them, with that commit as a block that is missing.
   */
  Tail load(List<Segment> segments) {
    var damaged = new TreeSet<Long>();
    SortedMap<Long, byte[]> rows = shelves.scan(Shelf.TAIL, damaged::add);
    int sealed = segments.size();
    var tail = new Tail(Segment.endOf(segments), blockWeight);
    boolean lacksSummary = false;
    while (true) {
      byte[] events = rows.remove(2 * tail.end());
      byte[] summary = rows.remove(2 * tail.end() + 1);
      if (events != null) {
        EventBlock block = EventBlock.decode(events);
        block.events().forEach(tail::add);
        tail.packer().offer(block);
        // As after its commit, so that a small block is packed anew with its neighbours.
        tail.packer().blocksFrom(tail.end() - block.size());
        lacksSummary |= summary == null;
      } else if (summary != null) {
        if (!tail.isEmpty()) segments.add(archive.write(NewSegment.of(tail)));
        segments.add(writeMissing(tail.end(), new ByteReader(summary)));
        tail = tail.afresh(Segment.endOf(segments));
      } else {
        break;
      }
    }
    if (!rows.isEmpty() || damaged.ceiling(2 * tail.end()) != null)
      throw Damage.beyondRepair(new Place(Shelf.TAIL, 2 * tail.end()));
    if (segments.size() > sealed) {
      seal(tail, segments);
      return tail.afresh(tail.end());
    }
    if (lacksSummary) shelves.damage().note(ANYWHERE);
    return tail;
  }

  /** Replaces the tail's rows by a segment, in one sync. */
  void seal(Tail tail, List<Segment> segments) {
    try {
      if (!tail.isEmpty()) segments.add(archive.write(NewSegment.of(tail)));
      shelves.clear(Shelf.TAIL);
      shelves.sync();
    } finally {
      // After an error, half a segment must not go out with the next commit.
      shelves.discard();
    }
  }

  void check() {
    var unused = shelves.scan(Shelf.TAIL, key -> shelves.damage().note(ANYWHERE));
  }

  private Segment writeMissing(long start, ByteReader summary) {
    return archive.writeMissing(
        Extent.read(start, summary), new TermFilter(summary.readBytes()), Manifest.read(summary));
  }
}
