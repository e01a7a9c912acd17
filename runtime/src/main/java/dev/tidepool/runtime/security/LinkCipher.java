package dev.tidepool.runtime.security;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * AES-256-GCM for one tunnel, with a key for each direction. A sealed datagram is its direction,
 * the tunnel's id, the nonce, and the encrypted bytes with their tag.
 *
 * <p>The nonce is a counter and the clock's lowest bits. The counter alone would repeat if an image
 * of the running machine were resumed twice.
 */
final class LinkCipher {
  private static final byte FROM_CALLER = 64;
  private static final byte FROM_ANSWERER = 65;
  private static final int NONCE_OFFSET = 1 + Integer.BYTES;
  private static final int NONCE_BYTES = Long.BYTES + Integer.BYTES;
  private static final int HEADER_BYTES = NONCE_OFFSET + NONCE_BYTES;
  private static final int TAG_BYTES = 16;

  /** A datagram may be overtaken by this many. */
  static final int WINDOW = 1024;

  final int id;
  final boolean ofCaller;

  private final SecretKeySpec sendKey;
  private final SecretKeySpec receiveKey;
  // A cipher keeps its last key's schedule, so each direction has one.
  private final Cipher sealer;
  private final Cipher opener;

  /** The highest counter that has been opened, for each remainder. */
  private final long[] opened = new long[WINDOW];

  private long sent;

  LinkCipher(Secret linkSecret, int id, boolean ofCaller) {
    this.id = id;
    this.ofCaller = ofCaller;
    sendKey = key(linkSecret, ofCaller);
    receiveKey = key(linkSecret, !ofCaller);
    try {
      sealer = Cipher.getInstance("AES/GCM/NoPadding");
      opener = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks AES-GCM.", e);
    }
  }

  /** Whether it has the shape of a sealed datagram, as the methods below require. */
  static boolean looksSealed(byte[] datagram) {
    return datagram.length >= HEADER_BYTES + TAG_BYTES
        && (datagram[0] == FROM_CALLER || datagram[0] == FROM_ANSWERER);
  }

  static boolean isFromCaller(byte[] sealed) {
    return sealed[0] == FROM_CALLER;
  }

  static int idOf(byte[] sealed) {
    return ByteBuffer.wrap(sealed).getInt(1);
  }

  static long counterOf(byte[] sealed) {
    return ByteBuffer.wrap(sealed).getLong(NONCE_OFFSET);
  }

  long sent() {
    return sent;
  }

  byte[] seal(byte[] plain, long nowNanos) {
    byte[] sealed = new byte[HEADER_BYTES + plain.length + TAG_BYTES];
    ByteBuffer.wrap(sealed)
        .put(ofCaller ? FROM_CALLER : FROM_ANSWERER)
        .putInt(id)
        .putLong(++sent)
        .putInt((int) nowNanos);
    try {
      sealer.init(Cipher.ENCRYPT_MODE, sendKey, nonceOf(sealed));
      sealer.doFinal(plain, 0, plain.length, sealed, HEADER_BYTES);
      return sealed;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM failed to encrypt.", e);
    }
  }

  /** Whether its counter has been opened before, or is too old to tell. */
  boolean isRepeat(byte[] sealed) {
    long counter = counterOf(sealed);
    return counter <= opened[Math.floorMod(counter, WINDOW)];
  }

  /** Null unless the other end sealed exactly this, and it is no repeat. */
  byte @Nullable [] open(byte[] sealed) {
    if (isRepeat(sealed)) return null;
    try {
      opener.init(Cipher.DECRYPT_MODE, receiveKey, nonceOf(sealed));
      byte[] plain = opener.doFinal(sealed, HEADER_BYTES, sealed.length - HEADER_BYTES);
      long counter = counterOf(sealed);
      opened[Math.floorMod(counter, WINDOW)] = counter;
      return plain;
    } catch (AEADBadTagException e) {
      return null;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM failed to decrypt.", e);
    }
  }

  private static SecretKeySpec key(Secret linkSecret, boolean fromCaller) {
    return new SecretKeySpec(linkSecret.derive(fromCaller ? "caller" : "answerer").bytes(), "AES");
  }

  /** The rest of the header needs no tag: it selects the key. */
  private static GCMParameterSpec nonceOf(byte[] sealed) {
    return new GCMParameterSpec(TAG_BYTES * Byte.SIZE, sealed, NONCE_OFFSET, NONCE_BYTES);
  }
}
