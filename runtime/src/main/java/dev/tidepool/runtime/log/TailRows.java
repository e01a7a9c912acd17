package dev.tidepool.runtime.log;

import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.log.Damage.Place;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeSet;

/**
 * The tail on disk. A commit is two rows, its events and then a summary of them, and either tells
 * that the other is missing. They are neighbours so that a small commit still writes one page.
 */
final class TailRows {
  /** Damage to any row of a tail that is in memory has one remedy, which is to seal it. */
  static final Place ANYWHERE = new Place(Shelf.TAIL, 0);

  private final Shelves shelves;
  private final Archive archive;

  TailRows(Shelves shelves, Archive archive) {
    this.shelves = shelves;
    this.archive = archive;
  }

  void put(long start, List<StoredEvent> events) {
    EventBlock.Encoded block = EventBlock.encodeWithWords(events);
    var filter = new TermFilter(block.words().size());
    block.words().forEach(filter::add);
    var summary = new ByteWriter(256);
    Extent.of(start, events).write(summary);
    summary.writeBytes(filter.bits());
    Manifest.of(events, block.bytes()).write(summary);
    shelves.put(Shelf.TAIL, 2 * start, block.bytes());
    shelves.put(Shelf.TAIL, 2 * start + 1, summary.toBytes());
  }

  /**
   * Reads the tail that follows the segments. If a commit's events are damaged, the whole tail is
   * sealed and added to them, with that commit as a block that is missing.
   */
  Tail load(List<Segment> segments) {
    var damaged = new TreeSet<Long>();
    SortedMap<Long, byte[]> rows = shelves.scan(Shelf.TAIL, damaged::add);
    int sealed = segments.size();
    var tail = new Tail(Segment.endOf(segments));
    boolean lacksSummary = false;
    while (true) {
      byte[] events = rows.remove(2 * tail.end());
      byte[] summary = rows.remove(2 * tail.end() + 1);
      if (events != null) {
        EventBlock.decode(events).events().forEach(tail::add);
        lacksSummary |= summary == null;
      } else if (summary != null) {
        if (!tail.isEmpty()) segments.add(archive.write(tail));
        segments.add(writeMissing(tail.end(), new ByteReader(summary)));
        tail = new Tail(Segment.endOf(segments));
      } else {
        break;
      }
    }
    if (!rows.isEmpty() || damaged.ceiling(2 * tail.end()) != null)
      throw Damage.beyondRepair(new Place(Shelf.TAIL, 2 * tail.end()));
    if (segments.size() > sealed) {
      seal(tail, segments);
      return new Tail(tail.end());
    }
    if (lacksSummary) shelves.damage().note(ANYWHERE);
    return tail;
  }

  /** Replaces the tail's rows by a segment, in one sync. */
  void seal(Tail tail, List<Segment> segments) {
    if (!tail.isEmpty()) segments.add(archive.write(tail));
    shelves.clear(Shelf.TAIL);
    shelves.sync();
  }

  void check() {
    var unused = shelves.scan(Shelf.TAIL, key -> shelves.damage().note(ANYWHERE));
  }

  private Segment writeMissing(long start, ByteReader summary) {
    return archive.writeMissing(
        Extent.read(start, summary), new TermFilter(summary.readBytes()), Manifest.read(summary));
  }
}
