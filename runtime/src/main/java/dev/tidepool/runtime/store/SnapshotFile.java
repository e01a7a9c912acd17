package dev.tidepool.runtime.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig.SynchronousMode;
import org.sqlite.SQLiteErrorCode;

/**
 * Snapshots in a SQLite file of their own, opened on first use. They are a cache, so writes are not
 * synced and a damaged file is thrown away.
 */
public final class SnapshotFile implements AutoCloseable {
  private static final String IN_RANGE =
      " WHERE id = ? AND sequence BETWEEN ? AND ? AND time BETWEEN ? AND ?";

  private final Path file;
  private @Nullable Connection connection;
  private boolean closed;

  @SuppressWarnings("ArrayRecordComponent")
  public record Row(long sequence, long timeMillis, byte[] snapshot) {}

  public record Range(
      String id, long minSequence, long maxSequence, long minTimeMillis, long maxTimeMillis) {
    private List<Object> values() {
      return List.of(id, minSequence, maxSequence, minTimeMillis, maxTimeMillis);
    }
  }

  public SnapshotFile(Path file) {
    this.file = file;
  }

  public Optional<Row> newest(Range range) {
    return run(
        "SELECT sequence, time, snapshot FROM snapshots"
            + IN_RANGE
            + " ORDER BY sequence DESC LIMIT 1",
        range.values());
  }

  public void put(String id, Row row) {
    run(
        "INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?)",
        List.of(id, row.sequence, row.timeMillis, row.snapshot));
  }

  public void delete(Range range) {
    run("DELETE FROM snapshots" + IN_RANGE, range.values());
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (connection != null) connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private synchronized Optional<Row> run(String sql, List<Object> values) {
    if (closed) throw new IllegalStateException("The pond is closed.");
    try (PreparedStatement statement = connection().prepareStatement(sql)) {
      for (int i = 0; i < values.size(); i++) statement.setObject(i + 1, values.get(i));
      if (!statement.execute()) return Optional.empty();
      ResultSet rows = statement.getResultSet();
      return rows.next()
          ? Optional.of(new Row(rows.getLong(1), rows.getLong(2), rows.getBytes(3)))
          : Optional.empty();
    } catch (SQLException e) {
      int code = e.getErrorCode();
      if (code == SQLiteErrorCode.SQLITE_CORRUPT.code || code == SQLiteErrorCode.SQLITE_NOTADB.code)
        discard(e);
      throw failure(e);
    }
  }

  private Connection connection() throws SQLException {
    if (connection == null) {
      connection = Sqlite.connect(file, SynchronousMode.NORMAL);
      try (Statement statement = connection.createStatement()) {
        statement.execute(
            "CREATE TABLE IF NOT EXISTS snapshots (id TEXT, sequence INTEGER, time INTEGER, snapshot BLOB NOT NULL, PRIMARY KEY (id, sequence))");
      }
    }
    return connection;
  }

  private void discard(SQLException damage) {
    try {
      if (connection != null) connection.close();
      connection = null;
      for (String suffix : List.of("-wal", "-shm", ""))
        Files.deleteIfExists(file.resolveSibling(file.getFileName() + suffix));
    } catch (SQLException | IOException e) {
      damage.addSuppressed(e);
    }
  }

  private StorageException failure(SQLException cause) {
    return new StorageException("Cannot use %s: %s".formatted(file, cause.getMessage()), cause);
  }
}
