package dev.tidepool.runtime.log;

import java.util.ArrayList;
import java.util.List;

/**
 * Cuts events into the parts that become blocks. A part is some whole batches or a piece of one
 * long batch, so a message of whole batches can be made of blocks as they are.
 */
final class Cutter {
  private final List<StoredEvent> events;
  private final List<List<StoredEvent>> parts = new ArrayList<>();
  private int first;

  private Cutter(List<StoredEvent> events) {
    this.events = events;
  }

  /** Parts have from once to thrice the weight, but for the last and those before a long batch. */
  static List<List<StoredEvent>> cut(List<StoredEvent> events, long partWeight) {
    var cutter = new Cutter(events);
    long weight = 0;
    long batchWeight = 0;
    for (int batchStart = 0, end = 1; end <= events.size(); end++) {
      StoredEvent event = events.get(end - 1);
      batchWeight += event.weight();
      if (!event.endsBatch() && end < events.size()) continue;
      weight += batchWeight;
      if (batchWeight >= 2 * partWeight || !event.endsBatch()) {
        cutter.cutAt(batchStart);
        cutter.cutEvenly(end, batchWeight / Math.max(1, batchWeight / partWeight));
        weight = 0;
      } else if (weight >= partWeight || end == events.size()) {
        cutter.cutAt(end);
        weight = 0;
      }
      batchStart = end;
      batchWeight = 0;
    }
    return cutter.parts;
  }

  private void cutEvenly(int end, long share) {
    long weight = 0;
    for (int row = first; row < end; row++) {
      weight += events.get(row).weight();
      if (weight < share) continue;
      cutAt(row + 1);
      weight %= share;
    }
    cutAt(end);
  }

  private void cutAt(int end) {
    if (end > first) parts.add(events.subList(first, end));
    first = end;
  }
}
