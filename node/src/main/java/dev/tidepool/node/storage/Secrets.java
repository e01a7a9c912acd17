package dev.tidepool.node.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.Selection;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * The secrets that apps log in with. Only their hashes are kept. Every question goes to the file,
 * so a running node follows what an operator's command does to it.
 */
public final class Secrets implements AutoCloseable {
  public static final String FILE = "secrets.db";
  private static final int MAX_APP_ID_LENGTH = 255;

  /** What is known of a secret. The id may be shown. */
  public record Grant(String id, String appId, boolean operator, Instant issued) {}

  private final Database database;
  private final SecureRandom random = new SecureRandom();

  public Secrets(Path dataFolder) {
    database =
        new Database(
            dataFolder.resolve(FILE),
            """
            CREATE TABLE IF NOT EXISTS secrets (
              id TEXT PRIMARY KEY, app TEXT NOT NULL, operator INTEGER NOT NULL,
              issued INTEGER NOT NULL, hash BLOB NOT NULL UNIQUE)""");
  }

  /**
   * Gives the id back.
   *
   * @throws IllegalArgumentException if no app can log in under this id
   */
  public static String checkAppId(String appId) {
    if (appId.length() > MAX_APP_ID_LENGTH) {
      throw new IllegalArgumentException(
          "An app id may have at most %d characters.".formatted(MAX_APP_ID_LENGTH));
    }
    return new Selection.FromApp(appId).appId();
  }

  /** Gives the new secret, which cannot be had again. */
  public String issue(String appId, boolean operator) {
    String id = randomHex(6);
    String secret = "tps_" + id + "_" + randomHex(32);
    database.update(
        "INSERT INTO secrets VALUES (?, ?, ?, unixepoch(), ?)",
        id,
        checkAppId(appId),
        operator,
        hash(secret));
    return secret;
  }

  public List<Grant> list() {
    return database.select("SELECT * FROM secrets ORDER BY app, rowid", Secrets::grant);
  }

  public Optional<Grant> find(String secret) {
    return database
        .select("SELECT * FROM secrets WHERE hash = ?", Secrets::grant, hash(secret))
        .stream()
        .findAny();
  }

  public boolean isValid(String id) {
    return !database.select("SELECT 1 FROM secrets WHERE id = ?", row -> true, id).isEmpty();
  }

  /** Revokes one secret or all those of an app, and tells how many that were. */
  public int revoke(String idOrAppId) {
    return database.update("DELETE FROM secrets WHERE ? IN (id, app)", idOrAppId);
  }

  @Override
  public void close() {
    database.close();
  }

  private static Grant grant(ResultSet row) throws SQLException {
    return new Grant(
        row.getString("id"),
        row.getString("app"),
        row.getBoolean("operator"),
        Instant.ofEpochSecond(row.getLong("issued")));
  }

  private String randomHex(int byteCount) {
    byte[] bytes = new byte[byteCount];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** A secret has 256 random bits, so a slow hash would add nothing. */
  private static byte[] hash(String secret) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks SHA-256.", e);
    }
  }
}
