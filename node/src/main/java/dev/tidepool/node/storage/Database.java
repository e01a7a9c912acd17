package dev.tidepool.node.storage;

import dev.tidepool.runtime.store.Sqlite;
import dev.tidepool.runtime.store.StorageException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.sqlite.SQLiteConfig;

/** A small SQLite file with one table. Each change is synced, and any thread may use it. */
final class Database implements AutoCloseable {
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Path file;
  private final Connection connection;

  Database(Path file, String schema) {
    this.file = file;
    try {
      connection = Sqlite.connect(file, SQLiteConfig.SynchronousMode.FULL);
    } catch (SQLException e) {
      throw failure(e);
    }
    try {
      update(schema);
    } catch (StorageException e) {
      close();
      throw e;
    }
  }

  synchronized <T> List<T> select(String sql, RowReader<T> reader, Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet rows = bind(statement, values).executeQuery()) {
      var found = new ArrayList<T>();
      while (rows.next()) found.add(reader.read(rows));
      return found;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Gives the number of rows changed. */
  synchronized int update(String sql, Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return bind(statement, values).executeUpdate();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  synchronized void atomically(Runnable updates) {
    update("BEGIN IMMEDIATE");
    try {
      updates.run();
      update("COMMIT");
    } catch (RuntimeException e) {
      try {
        update("ROLLBACK");
      } catch (StorageException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e;
    }
  }

  @Override
  public synchronized void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, Object... values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
    return statement;
  }

  private StorageException failure(SQLException cause) {
    return Sqlite.failure("use", file, cause);
  }
}
