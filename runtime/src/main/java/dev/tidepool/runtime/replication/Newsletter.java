package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.horizon.Membership;
import dev.tidepool.runtime.log.StreamEnd;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Gathers what one peer is yet to be told, so that a busy node says it a few times a second. */
final class Newsletter {
  /** Long enough for the promise that follows an event to go with the event's announcement. */
  private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

  private static final long MIN_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Set<String> streams = new LinkedHashSet<>();
  private boolean urgent = true;
  private long toldChange;
  private long notBeforeNanos = Long.MIN_VALUE;
  private long dueNanos = Channel.NEVER;

  /**
   * @param isNew nobody can have asked for a new stream, so it is announced at once
   */
  void add(String stream, boolean isNew) {
    streams.add(stream);
    urgent |= isNew;
  }

  boolean isDue(Membership membership, long nowNanos) {
    if (dueNanos == Channel.NEVER && (!streams.isEmpty() || membership.lastChange() > toldChange)) {
      dueNanos = Math.max(nowNanos + GATHER_NANOS, notBeforeNanos);
    }
    return urgent || nowNanos >= dueNanos;
  }

  long dueNanos() {
    return dueNanos;
  }

  /** Sends all that has gathered, if anything has. */
  void send(Peer to, Catalogue catalogue, Membership membership, long nowNanos) {
    Membership.News roster = membership.newsAfter(toldChange, this);
    List<StreamEnd> ends =
        streams.stream().map(stream -> new StreamEnd(stream, catalogue.endOf(stream))).toList();
    streams.clear();
    toldChange = roster.lastChange();
    urgent = false;
    dueNanos = Channel.NEVER;
    if (ends.isEmpty() && roster.facts().isEmpty()) return;
    notBeforeNanos = nowNanos + MIN_GAP_NANOS;
    to.send(new Message.News(ends, roster.facts()));
  }
}
