package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.log.ArrivalCursor;
import dev.tidepool.runtime.log.EventBlock;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayList;
import java.util.List;

/**
 * The events of one message while they are gathered: stored blocks as they are, and others packed
 * anew.
 */
final class Parcel {
  /** Enough to pack well, and little enough not to keep other links waiting. */
  static final int WEIGHT = 2 * EventBlock.WEIGHT;

  private final List<EventBlock> blocks = new ArrayList<>();
  private final List<StoredEvent> loose = new ArrayList<>();
  private long weight;
  private boolean endsBatch;

  boolean isFull() {
    return endsBatch && weight >= WEIGHT;
  }

  /** Takes the cursor's next block or event, and returns false if there is none. */
  boolean addFrom(ArrivalCursor cursor) {
    EventBlock block = cursor.nextBlock();
    if (block != null) {
      blocks().add(block);
      weight += Math.max(EventBlock.WEIGHT, block.bytes().length);
      endsBatch = block.endsBatch();
      return true;
    }
    StoredEvent event = cursor.next();
    if (event == null) return false;
    loose.add(event);
    weight += event.weight();
    endsBatch = event.endsBatch();
    return true;
  }

  void dropUnfinishedBatch() {
    List<EventBlock> all = blocks();
    while (!all.isEmpty() && !all.get(all.size() - 1).endsBatch()) all.remove(all.size() - 1);
    endsBatch = true;
  }

  List<EventBlock> blocks() {
    if (!loose.isEmpty()) blocks.addAll(EventBlock.pack(loose));
    loose.clear();
    return blocks;
  }
}
