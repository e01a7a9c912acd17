package dev.tidepool.runtime.replication;

import dev.tidepool.Pond;
import org.jspecify.annotations.Nullable;

/**
 * Carries large messages over a link, each once and in order. The sender stays at most one window
 * ahead of what the receiver has taken. No timer runs once all is acknowledged.
 */
final class Channel {
  /** Holds the largest batch with its metadata, or the offsets of 400,000 streams. */
  static final int MAX_MESSAGE_BYTES = 2 * Pond.MAX_BATCH_BYTES;

  static final long NEVER = Long.MAX_VALUE;

  private final Outbox outbox;
  private final Inbox inbox;

  Channel(Transport.Link link) {
    outbox = new Outbox(link);
    inbox = new Inbox(link);
  }

  /** Whether a new message would leave at once. Bulk senders wait for this. */
  boolean isReady() {
    return outbox.isReady();
  }

  void send(byte[] message, long nowNanos) {
    outbox.add(message);
    outbox.flush(nowNanos);
  }

  void onPacket(byte[] bytes, long nowNanos) {
    Packet packet = Packet.decode(bytes);
    if (packet instanceof Packet.Segment segment) inbox.onSegment(segment, nowNanos);
    else if (packet instanceof Packet.Probe probe) inbox.onProbe(probe, nowNanos);
    else if (packet instanceof Packet.Ack ack) outbox.onAck(ack, nowNanos);
  }

  /** The next message, or null if it has not all arrived. */
  byte @Nullable [] take(long nowNanos) {
    return inbox.take(nowNanos);
  }

  /** How much has come of a message that has not all arrived. */
  int unfinishedBytes() {
    return inbox.unfinishedBytes();
  }

  /** Sends the acknowledgements, repeats and probes that are due. */
  void flush(long nowNanos) {
    inbox.flush(nowNanos);
    outbox.flush(nowNanos);
  }

  long deadlineNanos() {
    return Math.min(inbox.deadlineNanos(), outbox.deadlineNanos());
  }
}
