package dev.tidepool.runtime.replication;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The receiving half of a {@link Channel}. It holds one window and one unfinished message. */
final class Inbox {
  /** Lets one acknowledgement serve many live events. */
  private static final long ACK_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Transport.Link link;
  private final Packet.@Nullable Segment[] window = new Packet.Segment[Packet.WINDOW];
  private final List<ByteBuffer> pieces = new ArrayList<>();
  private int pieceBytes;
  private long consumed;
  private long waiting;
  private long acknowledged;
  private long ticket;
  private long ackAtNanos = Channel.NEVER;

  Inbox(Transport.Link link) {
    this.link = link;
  }

  void onSegment(Packet.Segment segment, long nowNanos) {
    // A ticket out of turn may mean a loss, which the sender should hear of at once.
    ackBy(segment.ticket() == ticket + 1 ? nowNanos + ACK_DELAY_NANOS : nowNanos);
    ticket = Math.max(ticket, segment.ticket());
    long ahead = segment.number() - consumed;
    if (ahead < 0 || ahead >= Packet.WINDOW) return;
    window[slot(segment.number())] = segment;
    waiting |= 1L << ahead;
  }

  void onProbe(Packet.Probe probe, long nowNanos) {
    ticket = Math.max(ticket, probe.ticket());
    ackBy(nowNanos);
  }

  /** The next message, or null if it has not all arrived. */
  byte @Nullable [] take(long nowNanos) {
    for (Packet.Segment next; (next = window[slot(consumed)]) != null; ) {
      window[slot(consumed++)] = null;
      waiting >>>= 1;
      ackBy(consumed - acknowledged < Packet.WINDOW / 4 ? nowNanos + ACK_DELAY_NANOS : nowNanos);
      pieces.add(next.piece());
      pieceBytes += next.piece().remaining();
      if (pieceBytes > Channel.MAX_MESSAGE_BYTES) {
        throw new IllegalArgumentException("A message is longer than any that a node sends.");
      }
      if (next.endsMessage()) return joinPieces();
    }
    return null;
  }

  int unfinishedBytes() {
    return pieceBytes;
  }

  void flush(long nowNanos) {
    if (nowNanos < ackAtNanos) return;
    if (link.hasRoom()) {
      link.send(new Packet.Ack(ticket, consumed, waiting).encode());
      acknowledged = consumed;
      ackAtNanos = Channel.NEVER;
    } else {
      ackAtNanos = nowNanos + TimeUnit.MILLISECONDS.toNanos(1);
    }
  }

  long deadlineNanos() {
    return ackAtNanos;
  }

  private byte[] joinPieces() {
    ByteBuffer message = ByteBuffer.allocate(pieceBytes);
    pieces.forEach(message::put);
    pieces.clear();
    pieceBytes = 0;
    return message.array();
  }

  private void ackBy(long nanos) {
    ackAtNanos = Math.min(ackAtNanos, nanos);
  }

  private static int slot(long number) {
    return (int) (number % Packet.WINDOW);
  }
}
