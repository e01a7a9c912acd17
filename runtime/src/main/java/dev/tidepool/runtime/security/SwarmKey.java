package dev.tidepool.runtime.security;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The secret that all nodes of a swarm share: 256 random bits, written as 44 characters of Base64.
 * Whoever has it can read and write every event.
 *
 * <p>During a rotation it holds two secrets, written {@code from OLD to NEW}. Two nodes link if
 * they have a secret in common.
 */
public final class SwarmKey {
  static final int MAX_SECRETS = 2;

  /** No beginning of such a text is a key itself, so a half-written file is never taken for one. */
  private static final Pattern TEXT =
      Pattern.compile("KEY|from\\s+KEY\\s+to\\s+KEY".replace("KEY", "([A-Za-z0-9+/]{43}=)"));

  private static final int MAX_FILE_BYTES = 1024;

  private final List<Secret> newestFirst;

  private SwarmKey(Secret... newestFirst) {
    this.newestFirst = List.of(newestFirst);
  }

  public static SwarmKey generate() {
    return new SwarmKey(Secret.from(new SecureRandom()));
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
    Matcher key = TEXT.matcher(text.strip());
    // The text stays out of the message: it may be a key with one character missing.
    if (!key.matches()) {
      throw new IllegalArgumentException(
          source
              + " is not a swarm key, which is 44 characters of Base64. Copy the whole key from"
              + " another node, or make a new one with SwarmKey.generate().");
    }
    return key.group(1) != null
        ? new SwarmKey(decode(key.group(1)))
        : new SwarmKey(decode(key.group(3)), decode(key.group(2)));
  }

  /**
   * The first step of a rotation: this key's secret, and a new one.
   *
   * @throws IllegalStateException if a rotation is under way
   */
  public SwarmKey beginRotation() {
    if (isRotating()) {
      throw new IllegalStateException(
          "A rotation is under way. Finish it once every node has this key.");
    }
    return new SwarmKey(Secret.from(new SecureRandom()), newestFirst.get(0));
  }

  /**
   * The second step, for when every node has the result of the first: the new secret alone.
   *
   * @throws IllegalStateException if no rotation is under way
   */
  public SwarmKey finishRotation() {
    if (!isRotating())
      throw new IllegalStateException("No rotation is under way. Begin one first.");
    return new SwarmKey(newestFirst.get(0));
  }

  public boolean isRotating() {
    return newestFirst.size() > 1;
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
    fill(Files.createFile(file, ownerOnly));
  }

  /** Takes the place of the key in a file in one step. The file keeps its owner and permissions. */
  public void replace(Path file) throws IOException {
    Path target = file.toRealPath();
    Path draft = target.resolveSibling(target.getFileName() + "." + UUID.randomUUID());
    try {
      fill(Files.copy(target, draft, StandardCopyOption.COPY_ATTRIBUTES));
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private void fill(Path file) throws IOException {
    Files.writeString(
        file,
        reveal() + "\n",
        US_ASCII,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.SYNC);
  }

  /** The key as text. */
  public String reveal() {
    String newest = encode(newestFirst.get(0));
    return isRotating() ? "from " + encode(newestFirst.get(1)) + " to " + newest : newest;
  }

  /**
   * One word for each secret, which only its holders can compute for this statement, and which
   * gives nothing of it away.
   */
  public List<String> vouchFor(String statement) {
    return newestFirst.stream()
        .map(secret -> secret.prove("statement", statement.getBytes(UTF_8)))
        .map(HexFormat.of()::formatHex)
        .toList();
  }

  /** The newest first. */
  List<Secret> secrets() {
    return newestFirst;
  }

  private static Secret decode(String text) {
    return new Secret(Base64.getDecoder().decode(text));
  }

  private static String encode(Secret secret) {
    return Base64.getEncoder().encodeToString(secret.bytes());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SwarmKey key && newestFirst.equals(key.newestFirst);
  }

  @Override
  public int hashCode() {
    return newestFirst.hashCode();
  }

  @Override
  public String toString() {
    return "SwarmKey[secret]";
  }
}
