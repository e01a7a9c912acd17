package dev.tidepool.runtime.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** 256 secret bits, from which proofs and further secrets are derived by HMAC-SHA-256. */
final class Secret {
  static final int PROOF_BYTES = 16;

  private static final int BYTES = 32;
  private static final String HMAC = "HmacSHA256";

  private final byte[] bytes;

  Secret(byte[] bytes) {
    this.bytes = bytes;
  }

  static Secret from(RandomGenerator random) {
    byte[] bytes = new byte[BYTES];
    random.nextBytes(bytes);
    return new Secret(bytes);
  }

  byte[] bytes() {
    return bytes.clone();
  }

  /** For one purpose, only the last of the parts may vary in length. */
  Secret derive(String purpose, byte[]... parts) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(bytes, HMAC));
      mac.update(("tidepool " + purpose + '\0').getBytes(UTF_8));
      for (byte[] part : parts) mac.update(part);
      return new Secret(mac.doFinal());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks " + HMAC + ".", e);
    }
  }

  /** What only a holder of this secret can compute, and anybody may see. */
  byte[] prove(String purpose, byte[]... parts) {
    return Arrays.copyOf(derive(purpose, parts).bytes, PROOF_BYTES);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Secret secret && MessageDigest.isEqual(bytes, secret.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(prove("hash code"));
  }
}
