package dev.tidepool.runtime.replication;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * AES-256-GCM for one link. Each direction has a key of its own, made from the swarm key and both
 * sides' fresh randomness, so a counter from 0 never repeats a nonce: not after a restart, a
 * restore or a clone.
 */
final class LinkCipher {
  /** The first byte of a sealed message. The counter follows it. */
  static final byte SEALED = 1;

  private static final int HEADER_BYTES = 1 + Long.BYTES;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;

  private final SecretKeySpec sendKey;
  private final SecretKeySpec receiveKey;
  // A cipher keeps its last key's schedule, so each direction has one.
  private final Cipher sealer;
  private final Cipher opener;
  private long sent;

  LinkCipher(SwarmKey key, byte[] ourRandom, byte[] theirRandom) {
    sendKey = new SecretKeySpec(key.derive("tidepool link", ourRandom, theirRandom), "AES");
    receiveKey = new SecretKeySpec(key.derive("tidepool link", theirRandom, ourRandom), "AES");
    try {
      sealer = Cipher.getInstance("AES/GCM/NoPadding");
      opener = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks AES-GCM.", e);
    }
  }

  byte[] seal(byte[] plain) {
    byte[] sealed = new byte[HEADER_BYTES + plain.length + TAG_BYTES];
    ByteBuffer.wrap(sealed).put(SEALED).putLong(sent++);
    try {
      sealer.init(Cipher.ENCRYPT_MODE, sendKey, nonceOf(sealed));
      sealer.doFinal(plain, 0, plain.length, sealed, HEADER_BYTES);
      return sealed;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM failed to encrypt.", e);
    }
  }

  /** Null unless the other end of this link sealed exactly these bytes. */
  byte @Nullable [] open(byte[] sealed) {
    if (sealed.length < HEADER_BYTES + TAG_BYTES) return null;
    try {
      opener.init(Cipher.DECRYPT_MODE, receiveKey, nonceOf(sealed));
      return opener.doFinal(sealed, HEADER_BYTES, sealed.length - HEADER_BYTES);
    } catch (AEADBadTagException e) {
      return null;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM failed to decrypt.", e);
    }
  }

  /** The header is the nonce, so that the tag covers it too. */
  private static GCMParameterSpec nonceOf(byte[] sealed) {
    byte[] nonce = new byte[NONCE_BYTES];
    System.arraycopy(sealed, 0, nonce, 0, HEADER_BYTES);
    return new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce);
  }
}
