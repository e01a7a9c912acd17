package dev.tidepool.node.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each app's tree of blobs. A path is a list of keys, and never names a file. */
public final class Blobs implements AutoCloseable {
  public static final String FILE = "blobs.db";

  @SuppressWarnings("ArrayRecordComponent") // It is passed straight to or from the network.
  public record Blob(String contentType, byte[] bytes) {}

  /** What lies directly below a prefix. */
  public sealed interface Child {}

  public record Folder() implements Child {}

  public record Leaf(long size, long writtenMillis) implements Child {}

  private record Row(String key, Leaf leaf) {}

  private final Database database;

  public Blobs(Path dataFolder) {
    database =
        new Database(
            dataFolder.resolve(FILE),
            """
            CREATE TABLE IF NOT EXISTS blobs (
              key TEXT PRIMARY KEY, type TEXT NOT NULL, written INTEGER NOT NULL,
              bytes BLOB NOT NULL)""");
  }

  /** A path is a blob or a prefix and never both, so this replaces what is below and above it. */
  public void put(String appId, List<String> path, Blob blob) {
    String key = key(appId, path);
    database.atomically(
        () -> {
          delete(appId, path);
          for (int end = key.indexOf('/') + 1; end > 0; end = key.indexOf('/', end) + 1) {
            database.update("DELETE FROM blobs WHERE key = ?", key.substring(0, end));
          }
          database.update(
              "INSERT INTO blobs VALUES (?, ?, ?, ?)",
              key,
              blob.contentType(),
              System.currentTimeMillis(),
              blob.bytes());
        });
  }

  public Optional<Blob> get(String appId, List<String> path) {
    return database
        .select(
            "SELECT type, bytes FROM blobs WHERE key = ?",
            row -> new Blob(row.getString(1), row.getBytes(2)),
            key(appId, path))
        .stream()
        .findAny();
  }

  /** Takes one look into the index for each child, however much lies below it. */
  public Map<String, Child> children(String appId, List<String> path) {
    String prefix = key(appId, path);
    var children = new LinkedHashMap<String, Child>();
    for (String after = prefix + '\1'; ; ) {
      List<Row> next =
          database.select(
              "SELECT key, length(bytes), written FROM blobs WHERE key >= ? AND key < ? ORDER BY key LIMIT 1",
              row -> new Row(row.getString(1), new Leaf(row.getLong(2), row.getLong(3))),
              after,
              endOf(prefix));
      if (next.isEmpty()) return children;
      Row row = next.get(0);
      int slash = row.key().indexOf('/', prefix.length());
      children.put(
          URLDecoder.decode(row.key().substring(prefix.length(), slash), UTF_8),
          slash + 1 == row.key().length() ? row.leaf() : new Folder());
      after = endOf(row.key().substring(0, slash + 1));
    }
  }

  public void delete(String appId, List<String> path) {
    String key = key(appId, path);
    database.update("DELETE FROM blobs WHERE key >= ? AND key < ?", key, endOf(key));
  }

  @Override
  public void close() {
    database.close();
  }

  /**
   * Each part is escaped to ASCII and ends in a slash, so all below a path is one range of keys.
   */
  private static String key(String appId, List<String> path) {
    return Stream.concat(Stream.of(appId), path.stream())
        .map(part -> URLEncoder.encode(part, UTF_8) + "/")
        .collect(Collectors.joining());
  }

  private static String endOf(String prefix) {
    return prefix + '\u007f';
  }
}
