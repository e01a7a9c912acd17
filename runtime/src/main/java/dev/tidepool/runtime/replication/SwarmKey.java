package dev.tidepool.runtime.replication;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The secret that all nodes of a swarm share: 256 random bits, written as 44 characters of Base64.
 * Whoever has it can read and write every event.
 */
public final class SwarmKey {
  private static final int KEY_BYTES = 32;
  private static final Pattern TEXT = Pattern.compile("[A-Za-z0-9+/]{43}=");
  private static final int MAX_FILE_BYTES = 1024;
  private static final String HMAC = "HmacSHA256";

  private final byte[] secret;

  private SwarmKey(byte[] secret) {
    this.secret = secret;
  }

  public static SwarmKey generate() {
    byte[] secret = new byte[KEY_BYTES];
    new SecureRandom().nextBytes(secret);
    return new SwarmKey(secret);
  }

  /**
   * Reads what {@link #reveal} gave. White space around it is ignored.
   *
   * @throws IllegalArgumentException if the text is not a key
   */
  public static SwarmKey parse(String text) {
    return parse(text, "This text");
  }

  /**
   * Reads what {@link #writeTo} wrote.
   *
   * @throws IllegalArgumentException if the file holds something else
   */
  public static SwarmKey readFrom(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return parse(new String(in.readNBytes(MAX_FILE_BYTES), US_ASCII), "The content of " + file);
    }
  }

  private static SwarmKey parse(String text, String source) {
    String key = text.strip();
    // The text stays out of the message: it may be a key with one character missing.
    if (!TEXT.matcher(key).matches()) {
      throw new IllegalArgumentException(
          source
              + " is not a swarm key, which is 44 characters of Base64. Copy the whole key from"
              + " another node, or make a new one with SwarmKey.generate().");
    }
    return new SwarmKey(Base64.getDecoder().decode(key));
  }

  /**
   * Writes a new file that only its owner can read. On a file system without POSIX permissions it
   * has those of its folder.
   *
   * @throws java.nio.file.FileAlreadyExistsException rather than overwrite a file
   */
  public void writeTo(Path file) throws IOException {
    FileAttribute<?>[] ownerOnly =
        file.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    Files.writeString(
        Files.createFile(file, ownerOnly), reveal() + "\n", US_ASCII, StandardOpenOption.SYNC);
  }

  /** The secret as text. */
  public String reveal() {
    return Base64.getEncoder().encodeToString(secret);
  }

  /** 32 bytes that only a holder of the key can compute. The parts have fixed lengths. */
  byte[] derive(String purpose, byte[]... parts) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(secret, HMAC));
      mac.update((purpose + '\0').getBytes(US_ASCII));
      for (byte[] part : parts) mac.update(part);
      return mac.doFinal();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks " + HMAC + ".", e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SwarmKey key && MessageDigest.isEqual(secret, key.secret);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(derive("hash code"));
  }

  @Override
  public String toString() {
    return "SwarmKey[secret]";
  }
}
