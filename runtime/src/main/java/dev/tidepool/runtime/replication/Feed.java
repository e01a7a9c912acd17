package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.log.ArrivalCursor;
import dev.tidepool.runtime.log.DamagedLogException;
import dev.tidepool.runtime.log.EventBlock;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.Span;
import dev.tidepool.runtime.log.StreamEnd;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads from the log the streams that one peer has asked this node for. At a damaged block it
 * withholds that block's streams, until it is mended or the peer has got past it.
 */
final class Feed {

  /** A stream cannot be read up to this end. */
  private record Gap(long end, DamagedLogException cause) {}

  private final EventLog log;
  private final Map<String, Gap> gaps = new TreeMap<>();
  private boolean gapsChanged;
  private final Map<String, Long> firstWanted = new HashMap<>();

  /** All before this arrival position has been sent, or is not wanted. */
  private long position;

  private @Nullable ArrivalCursor cursor;

  Feed(EventLog log) {
    this.log = log;
  }

  void onWant(Message.Want want) {
    // The end is read first, so that what arrives meanwhile is not passed over.
    if (firstWanted.isEmpty()) restartAt(log.end());
    for (StreamEnd wanted : want.ends()) {
      if (wanted.end() == Message.Want.NOTHING) firstWanted.remove(wanted.stream());
      else firstWanted.put(wanted.stream(), wanted.end());
      if (wanted.end() < log.nextOffset(wanted.stream()))
        restartAt(Math.min(position, log.view().positionBefore(wanted.stream(), wanted.end())));
    }
  }

  /** The peer has the stream up to here, so that much is not to be sent. */
  void passOver(StreamEnd held) {
    firstWanted.computeIfPresent(held.stream(), (stream, first) -> Math.max(first, held.end()));
    Gap gap = gaps.get(held.stream());
    if (gap != null && held.end() >= gap.end) {
      gaps.remove(held.stream());
      onGapClosed();
    }
  }

  /** What to tell the peer of damage, or null if it knows. */
  Message.@Nullable Withheld newsOfDamage() {
    if (gaps.values().removeIf(gap -> gap.cause.isMended())) onGapClosed();
    if (!gapsChanged) return null;
    gapsChanged = false;
    return new Message.Withheld(List.copyOf(gaps.keySet()));
  }

  /** The next whole batches to send. Empty if the peer is up to date. */
  List<EventBlock> next() {
    if (firstWanted.isEmpty() || (cursor == null && position == log.end())) return List.of();
    ArrivalCursor reading = cursor != null ? cursor : log.arrivals(position, this::firstToSend);
    var parcel = new Parcel();
    boolean more = true;
    while (more && !parcel.isFull()) more = addNext(reading, parcel);
    List<EventBlock> blocks = parcel.blocks();
    position = reading.position();
    boolean resumed = cursor != null;
    cursor = more ? reading : null;
    new Message.Events(blocks).ends().forEach(this::passOver);
    // A cursor sees the log as it was, so an old one may have run dry before the log's end.
    return blocks.isEmpty() && resumed ? next() : blocks;
  }

  /** Returns false at the cursor's end. */
  private boolean addNext(ArrivalCursor reading, Parcel parcel) {
    try {
      return parcel.addFrom(reading);
    } catch (DamagedLogException e) {
      // The rest of an unfinished batch lies in that block.
      parcel.dropUnfinishedBatch();
      for (Span lost : reading.skipDamagedBlock()) {
        if (firstToSend(lost.stream()) >= lost.to()) continue;
        gaps.put(lost.stream(), new Gap(lost.to(), e));
        gapsChanged = true;
      }
      return true;
    }
  }

  private long firstToSend(String stream) {
    return gaps.containsKey(stream)
        ? Message.Want.NOTHING
        : firstWanted.getOrDefault(stream, Message.Want.NOTHING);
  }

  private void onGapClosed() {
    gapsChanged = true;
    restartAt(0);
  }

  private void restartAt(long newPosition) {
    position = newPosition;
    cursor = null;
  }
}
