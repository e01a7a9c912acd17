package dev.tidepool.runtime.security;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A datagram of the handshake: its kind, the protocol's version, the tunnel's id, a body and a
 * checksum. That frame, and the code of a knock, are the same in every version. The checksum keeps
 * damage from being mistaken for another key or version.
 */
final class Greeting {
  /** Of the whole swarm protocol. */
  static final int VERSION = 1;

  private static final int HEADER_BYTES = 2 + Integer.BYTES;
  private static final int FRAME_BYTES = HEADER_BYTES + Integer.BYTES;
  private static final List<Kind> KINDS = List.of(Kind.values());

  /** No reply is longer than what it replies to, so a node is of no use for flooding others. */
  enum Kind {
    /** From the caller. The body is padding. */
    KNOCK(0, Secret.PROOF_BYTES),
    /** A cookie that is good for this caller's address, for a few seconds. */
    CHALLENGE(1, Secret.PROOF_BYTES),
    /** The cookie, the caller's public key, and a proof of both under each of its secrets. */
    OFFER(2, Secret.PROOF_BYTES + KeyExchange.BYTES + SwarmKey.MAX_SECRETS * Secret.PROOF_BYTES),
    /** The answerer's public key, and a proof of that and the offer under a common secret. */
    ACCEPT(3, KeyExchange.BYTES + Secret.PROOF_BYTES),
    WRONG_KEY(4, 0),
    WRONG_VERSION(5, 0),
    BUSY(6, 0),
    /** The offer's cookie is too old, or for another address. */
    STALE(7, 0);

    final int code;
    final int bodyBytes;

    Kind(int code, int bodyBytes) {
      this.code = code;
      this.bodyBytes = bodyBytes;
    }
  }

  final Kind kind;
  final byte[] bytes;

  private Greeting(Kind kind, byte[] bytes) {
    this.kind = kind;
    this.bytes = bytes;
  }

  /** What the parts leave of the body is zero. */
  static Greeting of(Kind kind, int id, byte[]... parts) {
    ByteBuffer out = ByteBuffer.allocate(FRAME_BYTES + kind.bodyBytes);
    out.put((byte) kind.code).put((byte) VERSION).putInt(id);
    for (byte[] part : parts) out.put(part);
    return new Greeting(
        kind, out.putInt(HEADER_BYTES + kind.bodyBytes, checksum(out.array())).array());
  }

  /** Null unless it is a whole greeting. One of another version is a knock or a refusal. */
  static @Nullable Greeting decode(byte[] datagram) {
    if (datagram.length < FRAME_BYTES
        || checksum(datagram)
            != ByteBuffer.wrap(datagram).getInt(datagram.length - Integer.BYTES)) {
      return null;
    }
    if (datagram[1] != VERSION) {
      return new Greeting(
          datagram[0] == Kind.KNOCK.code ? Kind.KNOCK : Kind.WRONG_VERSION, datagram);
    }
    for (Kind kind : KINDS) {
      if (kind.code == datagram[0] && datagram.length == FRAME_BYTES + kind.bodyBytes) {
        return new Greeting(kind, datagram);
      }
    }
    return null;
  }

  int version() {
    return Byte.toUnsignedInt(bytes[1]);
  }

  int id() {
    return ByteBuffer.wrap(bytes).getInt(2);
  }

  /** Of a challenge or an offer. */
  byte[] cookie() {
    return part(0, Secret.PROOF_BYTES);
  }

  /** Of an offer or its acceptance. */
  byte[] publicKey() {
    return part(publicKeyOffset(), KeyExchange.BYTES);
  }

  /** Of an offer or its acceptance. */
  boolean carries(byte[] proof) {
    boolean found = false;
    for (int at = publicKeyOffset() + KeyExchange.BYTES; at < kind.bodyBytes; at += proof.length) {
      found |= MessageDigest.isEqual(proof, part(at, proof.length));
    }
    return found;
  }

  /** Ends a sentence about the sender of a greeting of another version. */
  String versionTrouble() {
    return "it speaks version %d of the swarm protocol and this node version %d. Run the same release on both."
        .formatted(version(), VERSION);
  }

  private int publicKeyOffset() {
    return kind == Kind.OFFER ? Secret.PROOF_BYTES : 0;
  }

  private byte[] part(int offset, int length) {
    return Arrays.copyOfRange(bytes, HEADER_BYTES + offset, HEADER_BYTES + offset + length);
  }

  private static int checksum(byte[] datagram) {
    var crc = new CRC32C();
    crc.update(datagram, 0, datagram.length - Integer.BYTES);
    return (int) crc.getValue();
  }
}
