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
  private static final int MIN_EVENTS_TO_SHARE = 1_000;

  private record Part(long start, List<StoredEvent> events) {
    PlacedBlock pack() {
      return PlacedBlock.of(start, events, BlockWriter.write(events));
    }
  }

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
    List<StoredEvent> held = tail.events(start, tail.end());
    if (isWorthKeeping(held)) kept.put(start, PlacedBlock.of(start, held, block.bytes()));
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
    var parts = new ArrayList<Part>();
    long start = from;
    for (List<StoredEvent> events : Cutter.cut(tail.events(from, to), blockWeight)) {
      parts.add(new Part(start, events));
      start += events.size();
    }
    // Packing is half of the writer's work, so other cores take a share of a large commit.
    boolean isLarge = to - from >= MIN_EVENTS_TO_SHARE;
    blocks.addAll((isLarge ? parts.parallelStream() : parts.stream()).map(Part::pack).toList());
    for (int i = 0; i < parts.size(); i++) {
      if (isWorthKeeping(parts.get(i).events)) kept.put(parts.get(i).start, blocks.get(blocks.size() - parts.size() + i));
    }
  }

  private boolean isWorthKeeping(List<StoredEvent> events) {
    long weight = 0;
    for (int i = 0; i < events.size() && weight < blockWeight / 2; i++)
      weight += events.get(i).weight();
    return weight >= blockWeight / 2;
  }
}
