package dev.tidepool.runtime.log;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Makes blocks of a tail's events, for its commits and then for its segment. A block of a good size
 * is made once, or taken as a peer sent it, and serves both. Only the writer uses it.
 */
final class Packer {

  private final Tail tail;
  private final long blockWeight;
  private final NavigableMap<Long, PlacedBlock> kept = new TreeMap<>();

  Packer(Tail tail, long blockWeight) {
    this.tail = tail;
    this.blockWeight = blockWeight;
  }

  /** Takes note that the tail's newest events have come as this block. */
  void offer(EventBlock block) {
    long start = tail.end() - block.size();
    kept.put(start, PlacedBlock.of(start, block));
  }

  /** The events from a position on, at which a commit began. A small block serves only once. */
  List<PlacedBlock> blocksFrom(long position) {
    var blocks = new ArrayList<PlacedBlock>();
    long next = position;
    for (PlacedBlock block : kept.tailMap(position).values()) {
      pack(next, block.extent().start(), blocks);
      blocks.add(block);
      next = block.extent().end();
    }
    pack(next, tail.end(), blocks);
    for (PlacedBlock block : blocks) {
      Extent extent = block.extent();
      if (isWorthKeeping(extent)) kept.put(extent.start(), block);
      else kept.remove(extent.start());
    }
    return blocks;
  }

  private void pack(long from, long to, List<PlacedBlock> blocks) {
    if (from == to) return;
    List<List<StoredEvent>> parts = Cutter.cut(tail.events(from, to), blockWeight);
    long start = from;
    for (EventBlock block : EventBlock.ofEach(parts)) {
      blocks.add(PlacedBlock.of(start, block));
      start += block.size();
    }
  }

  private boolean isWorthKeeping(Extent block) {
    long weight = 0;
    for (StoredEvent event : tail.events(block.start(), block.end())) {
      weight += event.weight();
      if (weight >= blockWeight / 2) return true;
    }
    return false;
  }
}
