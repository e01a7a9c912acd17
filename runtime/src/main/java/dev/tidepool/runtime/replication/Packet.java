package dev.tidepool.runtime.replication;

import java.nio.ByteBuffer;

/** What a {@link Channel} puts into one message of its link. */
sealed interface Packet {
  /** Leaves room for the packet's header and for encryption. */
  int MAX_SEGMENT_BYTES = Transport.MAX_MESSAGE_BYTES - 64;

  /** How many segments may be under way: as many as an {@link Ack} has bits. */
  int WINDOW = Long.SIZE;

  byte SEGMENT = 0;
  byte LAST_SEGMENT = 1;
  byte PROBE = 2;
  byte ACK = 3;

  byte[] encode();

  /**
   * A piece of a message.
   *
   * @param ticket counts all that the sender has sent, so a repeat has a new one
   * @param number counts the channel's segments from 0
   */
  record Segment(long ticket, long number, boolean endsMessage, ByteBuffer piece)
      implements Packet {
    @Override
    public byte[] encode() {
      return start(endsMessage ? LAST_SEGMENT : SEGMENT, 2 * Long.BYTES + piece.remaining())
          .putLong(ticket)
          .putLong(number)
          .put(piece.duplicate())
          .array();
    }
  }

  /** Asks for an {@link Ack}, without loading a link that may only be slow. */
  record Probe(long ticket) implements Packet {
    @Override
    public byte[] encode() {
      return start(PROBE, Long.BYTES).putLong(ticket).array();
    }
  }

  /**
   * What the receiver has.
   *
   * @param ticket the highest that has arrived
   * @param consumed how many segments have left the receiver's window
   * @param waiting bit {@code i} is set if segment {@code consumed + i} has arrived
   */
  record Ack(long ticket, long consumed, long waiting) implements Packet {
    boolean covers(long number) {
      return number < consumed
          || (number - consumed < WINDOW && (waiting >>> (number - consumed) & 1) == 1);
    }

    @Override
    public byte[] encode() {
      return start(ACK, 3 * Long.BYTES).putLong(ticket).putLong(consumed).putLong(waiting).array();
    }
  }

  static Packet decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    byte kind = in.get();
    return switch (kind) {
      case SEGMENT, LAST_SEGMENT ->
          new Segment(in.getLong(), in.getLong(), kind == LAST_SEGMENT, in.slice());
      case PROBE -> new Probe(in.getLong());
      case ACK -> new Ack(in.getLong(), in.getLong(), in.getLong());
      default -> throw new IllegalArgumentException("Unknown kind of packet: " + kind);
    };
  }

  private static ByteBuffer start(byte kind, int bodyBytes) {
    return ByteBuffer.allocate(1 + bodyBytes).put(kind);
  }
}
