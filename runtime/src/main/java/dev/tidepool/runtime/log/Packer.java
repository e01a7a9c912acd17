package dev.tidepool.runtime.log;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Makes blocks of a tail's events, for its commits and then for its segment. A block of a good size
 * is made once, or taken as a peer sent it, and serves both. Only the writer uses it.
 */
final class Packer {
  /** Packing is half of the writer's work, so other cores take a share of a commit this large. */
  private static final int MIN_EVENTS_TO_SHARE = 1_000;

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
    if (isWorthKeeping(start, tail.end())) kept.put(start, PlacedBlock.of(start, block));
  }

  /** The events from a position on, at which a commit began. */
  List<PlacedBlock> blocksFrom(long position) {
    var blocks = new ArrayList<PlacedBlock>();
    long next = position;
    for (PlacedBlock block : List.copyOf(kept.tailMap(position).values())) {
      pack(next, block.extent().start(), blocks);
      blocks.add(block);
      next = block.extent().end();
    }
    pack(next, tail.end(), blocks);
    return blocks;
  }

  private void pack(long from, long to, List<PlacedBlock> blocks) {
    List<List<StoredEvent>> parts = Cutter.cut(tail.events(from, to), blockWeight);
    Stream<List<StoredEvent>> work =
        to - from < MIN_EVENTS_TO_SHARE ? parts.stream() : parts.parallelStream();
    long start = from;
    for (EventBlock block : work.map(EventBlock::of).toList()) {
      var placed = PlacedBlock.of(start, block);
      if (isWorthKeeping(start, start + block.size())) kept.put(start, placed);
      blocks.add(placed);
      start += block.size();
    }
  }

  private boolean isWorthKeeping(long from, long to) {
    long weight = 0;
    for (StoredEvent event : tail.events(from, to)) {
      weight += event.weight();
      if (weight >= blockWeight / 2) return true;
    }
    return false;
  }
}
