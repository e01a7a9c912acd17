package dev.tidepool.runtime.log;

import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.runtime.host.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides which events join the log's next commit, and gives this node's own their places. Only the
 * writer uses it.
 */
final class Stager {
  /** Fewer blocks are not worth a segment of their own. */
  static final int MIN_BLOCKS_OF_A_SEGMENT = Segment.MASK_BITS / 2;

  private final EventLog log;
  private final Clock clock;
  private final HybridClock lamports;
  private long earliestMicros = Long.MIN_VALUE;

  Stager(EventLog log, Clock clock) {
    this.log = log;
    this.clock = clock;
    lamports = new HybridClock(clock, log.highest(Order.LOG));
  }

  void stayAbove(Horizon floor) {
    lamports.witness(floor.lamport() - 1);
    earliestMicros = Math.max(earliestMicros, floor.timeMicros());
  }

  long takeLamport() {
    return lamports.take(1, clock.wallMicros());
  }

  List<Metadata> stageOwn(List<Draft> batch) {
    var byKey = new HashMap<String, Metadata>();
    List<Metadata> stored = stageAll(withoutKnownKeys(batch, byKey));
    if (stored.size() == batch.size()) return Collections.unmodifiableList(stored);
    stored.forEach(meta -> byKey.put(meta.idempotencyKey(), meta));
    Iterator<Metadata> unkeyed =
        stored.stream().filter(meta -> meta.idempotencyKey() == null).iterator();
    return batch.stream()
        .map(
            draft ->
                draft.idempotencyKey() == null ? unkeyed.next() : byKey.get(draft.idempotencyKey()))
        .toList();
  }

  /**
   * Keeps different events that share a key, as the log that they come from did: a twin may select
   * only the later one.
   */
  void stageImported(List<Draft> batch) {
    var fresh = new ArrayList<Draft>(batch.size());
    var seen = new HashSet<String>();
    for (Draft draft : batch) {
      String key = draft.idempotencyKey();
      if (key != null) {
        List<StoredEvent> held = log.staged().withKey(key).stream().toList();
        if (held.stream().anyMatch(draft::isStoredAs)) continue;
        if (!seen.add(key) || !held.isEmpty()) log.stageSharedKey(key);
      }
      fresh.add(draft);
    }
    stageAll(fresh);
  }

  private List<Metadata> stageAll(List<Draft> batch) {
    var stored = new ArrayList<Metadata>(batch.size());
    var events = new ArrayList<StoredEvent>(batch.size());
    long wallMicros = clock.wallMicros();
    long now = Math.max(wallMicros, earliestMicros);
    long lamport = lamports.take(batch.size(), wallMicros);
    String stream = log.ownStream();
    long offset = log.nextStagedOffset(stream);
    for (Draft draft : batch) {
      long timestamp = draft.timestampMicros() == null ? now : draft.timestampMicros();
      var meta =
          new Metadata(
              lamport++,
              stream,
              offset++,
              timestamp,
              draft.appId(),
              draft.tags(),
              draft.idempotencyKey());
      stored.add(meta);
      events.add(new StoredEvent(meta, draft.payload(), stored.size() == batch.size()));
    }
    log.stage(events);
    return stored;
  }

  /** Leaves out drafts whose key is in the log or earlier in the batch, and notes the former. */
  private List<Draft> withoutKnownKeys(List<Draft> batch, Map<String, Metadata> known) {
    var fresh = new ArrayList<Draft>(batch.size());
    var seen = new HashSet<String>();
    for (Draft draft : batch) {
      String key = draft.idempotencyKey();
      if (key != null && !seen.add(key)) continue;
      StoredEvent held = key == null ? null : log.staged().withKey(key).next();
      if (held == null) fresh.add(draft);
      else known.put(key, held.meta());
    }
    return fresh;
  }

  /** Returns how many of the events were new. */
  int stageReceived(List<StoredEvent> events) {
    var fresh = new ArrayList<StoredEvent>(events.size());
    var nextOffsets = new HashMap<String, long[]>();
    var keys = new HashSet<String>();
    long highest = 0;
    for (StoredEvent event : events) {
      Metadata meta = event.meta();
      long[] next =
          nextOffsets.computeIfAbsent(
              meta.stream(), stream -> new long[] {log.nextStagedOffset(stream)});
      if (meta.offset() != next[0]) continue;
      next[0]++;
      String key = meta.idempotencyKey();
      if (key != null) noteIfShared(key, keys);
      fresh.add(event);
      highest = Math.max(highest, meta.lamport());
    }
    log.stage(fresh);
    lamports.witness(highest);
    return fresh.size();
  }

  /** Many blocks that go on just where their streams stand become a segment, and stay packed. */
  void stageBlocks(List<EventBlock> blocks) {
    if (blocks.size() >= MIN_BLOCKS_OF_A_SEGMENT && log.isAllStored() && areAllNext(blocks)) {
      stageSegment(blocks);
      return;
    }
    for (EventBlock block : blocks) {
      if (stageReceived(block.events()) == block.size()) log.view().tail().packer().offer(block);
    }
  }

  private boolean areAllNext(List<EventBlock> blocks) {
    var nextOffsets = new HashMap<String, Long>();
    for (EventBlock block : blocks) {
      for (Span span : block.spans()) {
        Long next = nextOffsets.put(span.stream(), span.to());
        if (span.from() != (next != null ? next : log.nextStagedOffset(span.stream())))
          return false;
      }
    }
    return true;
  }

  private void stageSegment(List<EventBlock> blocks) {
    var keys = new HashSet<String>();
    for (EventBlock block : blocks) block.keys().forEach(key -> noteIfShared(key, keys));
    lamports.witness(log.stageSegment(blocks).maxLamport());
  }

  private void noteIfShared(String key, Set<String> justBefore) {
    if (!justBefore.add(key) || log.staged().mayHoldKey(key)) log.stageSharedKey(key);
  }
}
