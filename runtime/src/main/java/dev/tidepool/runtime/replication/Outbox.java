package dev.tidepool.runtime.replication;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * The sending half of a {@link Channel}. It sends a segment again only when the receiver has seen
 * something sent after it, so a link that is slow but in order never carries one twice.
 */
final class Outbox {
  private static final long FIRST_PROBE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long SLOWEST_PROBE_NANOS = TimeUnit.SECONDS.toNanos(8);

  private static final class Unconsumed {
    final long number;
    final boolean endsMessage;
    final ByteBuffer piece;
    long ticket;
    boolean due = true;

    Unconsumed(long number, boolean endsMessage, ByteBuffer piece) {
      this.number = number;
      this.endsMessage = endsMessage;
      this.piece = piece;
    }
  }

  private final Transport.Link link;
  private final Deque<ByteBuffer> queued = new ArrayDeque<>();
  private final Deque<Unconsumed> window = new ArrayDeque<>();
  private boolean anyDue;
  private long segments;
  private long tickets;
  private long probeDelayNanos = FIRST_PROBE_NANOS;
  private long probeAtNanos = Channel.NEVER;

  Outbox(Transport.Link link) {
    this.link = link;
  }

  /** Whether a new message would leave at once. */
  boolean isReady() {
    return queued.isEmpty() && !anyDue && window.size() < Packet.WINDOW && link.hasRoom();
  }

  void add(byte[] message) {
    queued.add(ByteBuffer.wrap(message));
  }

  void onAck(Packet.Ack ack, long nowNanos) {
    while (!window.isEmpty() && window.element().number < ack.consumed()) window.remove();
    for (Unconsumed segment : window) {
      segment.due = !ack.covers(segment.number) && (segment.due || segment.ticket < ack.ticket());
      anyDue |= segment.due;
    }
    probeDelayNanos = FIRST_PROBE_NANOS;
    probeAtNanos = window.isEmpty() ? Channel.NEVER : nowNanos + probeDelayNanos;
  }

  void flush(long nowNanos) {
    while (!queued.isEmpty() && window.size() < Packet.WINDOW) cutSegment();
    if (anyDue) sendDue();
    if (window.isEmpty()) return;
    if (nowNanos >= probeAtNanos) {
      link.send(new Packet.Probe(++tickets).encode());
      probeDelayNanos = Math.min(2 * probeDelayNanos, SLOWEST_PROBE_NANOS);
      probeAtNanos = Channel.NEVER;
    }
    if (probeAtNanos == Channel.NEVER) probeAtNanos = nowNanos + probeDelayNanos;
  }

  long deadlineNanos() {
    return probeAtNanos;
  }

  private void cutSegment() {
    ByteBuffer message = queued.element();
    int length = Math.min(message.remaining(), Packet.MAX_SEGMENT_BYTES);
    ByteBuffer piece = message.slice(message.position(), length);
    message.position(message.position() + length);
    window.add(new Unconsumed(segments++, !message.hasRemaining(), piece));
    anyDue = true;
    if (!message.hasRemaining()) queued.remove();
  }

  private void sendDue() {
    for (Unconsumed segment : window) {
      if (!segment.due) continue;
      if (!link.hasRoom()) return;
      segment.due = false;
      segment.ticket = ++tickets;
      link.send(
          new Packet.Segment(segment.ticket, segment.number, segment.endsMessage, segment.piece)
              .encode());
    }
    anyDue = false;
  }
}
