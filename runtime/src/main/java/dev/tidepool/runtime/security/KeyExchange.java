package dev.tidepool.runtime.security;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.spec.NamedParameterSpec;
import java.security.spec.XECPrivateKeySpec;
import java.security.spec.XECPublicKeySpec;
import java.util.Arrays;
import javax.crypto.KeyAgreement;
import org.jspecify.annotations.Nullable;

/** One side of an X25519 exchange. It serves one handshake, and is then forgotten. */
final class KeyExchange {
  static final int BYTES = 32;

  private static final String X25519 = "X25519";
  private static final byte[] BASE_POINT = Arrays.copyOf(new byte[] {9}, BYTES);

  private final Secret privateKey;

  KeyExchange(Secret privateKey) {
    this.privateKey = privateKey;
  }

  byte[] publicKey() {
    return requireNonNull(agreeWith(BASE_POINT));
  }

  /** Null for a public key that would give the same result with any private key. */
  byte @Nullable [] agreeWith(byte[] publicKey) {
    byte[] bigEndian = new byte[BYTES];
    for (int i = 0; i < BYTES; i++) bigEndian[i] = publicKey[BYTES - 1 - i];
    var point = new BigInteger(1, bigEndian).clearBit(BYTES * Byte.SIZE - 1);
    try {
      KeyFactory keys = KeyFactory.getInstance(X25519);
      KeyAgreement agreement = KeyAgreement.getInstance(X25519);
      agreement.init(
          keys.generatePrivate(
              new XECPrivateKeySpec(NamedParameterSpec.X25519, privateKey.bytes())));
      agreement.doPhase(
          keys.generatePublic(new XECPublicKeySpec(NamedParameterSpec.X25519, point)), true);
      return agreement.generateSecret();
    } catch (InvalidKeyException e) {
      return null;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks " + X25519 + ".", e);
    }
  }
}
