package dev.tidepool.runtime.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig.SynchronousMode;

/** A table per shelf. Readers have a connection of their own, so they never wait for a sync. */
public final class SqliteBlockStore implements BlockStore {
  private static final EnumSet<Shelf> LARGE =
      EnumSet.of(Shelf.BLOCKS, Shelf.POSTINGS, Shelf.MANIFESTS, Shelf.MANIFESTS_COPY);

  private final Path file;
  private final Session writer;
  private final Session reader;
  private boolean inTransaction;

  private SqliteBlockStore(Path file, Session writer, Session reader) {
    this.file = file;
    this.writer = writer;
    this.reader = reader;
  }

  public static SqliteBlockStore open(Path file) {
    var store = new SqliteBlockStore(file, new Session(file), new Session(file));
    try {
      for (Shelf shelf : Shelf.values()) {
        store.change(
            "CREATE TABLE IF NOT EXISTS "
                + shelf
                + " (key INTEGER PRIMARY KEY, block BLOB NOT NULL)");
      }
      store.sync();
      store.checkPages();
      return store;
    } catch (StorageException e) {
      store.close();
      throw e;
    }
  }

  @Override
  public byte @Nullable [] get(Shelf shelf, long key) {
    synchronized (reader) {
      try (ResultSet row =
          reader.bind("SELECT block FROM " + shelf + " WHERE key = ?", key).executeQuery()) {
        return row.next() ? blockOf(row, 1) : null;
      } catch (SQLException e) {
        throw reader.failed("read", e);
      }
    }
  }

  @Override
  public void forEach(Shelf shelf, BiConsumer<Long, byte[]> visitor) {
    synchronized (reader) {
      try (ResultSet rows =
          reader.bind("SELECT key, block FROM " + shelf + " ORDER BY key").executeQuery()) {
        while (rows.next()) visitor.accept(rows.getLong(1), blockOf(rows, 2));
      } catch (SQLException e) {
        throw reader.failed("read", e);
      }
    }
  }

  @Override
  public void put(Shelf shelf, long key, byte[] block) {
    change("INSERT OR REPLACE INTO " + shelf + " VALUES (?, ?)", key, block);
  }

  @Override
  public void clear(Shelf shelf) {
    change("DELETE FROM " + shelf);
  }

  @Override
  public void sync() {
    change("COMMIT");
    inTransaction = false;
  }

  /**
   * A row's checksum says nothing of the tree that leads to it. The shelves that are left out are
   * large, and the log knows which rows they must have.
   */
  private void checkPages() {
    for (Shelf shelf : EnumSet.complementOf(LARGE)) {
      try (ResultSet verdict = reader.bind("PRAGMA quick_check(" + shelf + ")").executeQuery()) {
        if (!verdict.next() || !verdict.getString(1).equals("ok"))
          throw new DamagedFileException(file, "SQLite finds fault with the pages of " + shelf);
      } catch (SQLException e) {
        throw reader.failed("read", e);
      }
    }
  }

  /** Damage can turn a block into SQL's null. */
  private static byte[] blockOf(ResultSet row, int column) throws SQLException {
    return Objects.requireNonNullElse(row.getBytes(column), new byte[0]);
  }

  private void change(String sql, Object... values) {
    synchronized (writer) {
      try {
        if (!inTransaction) writer.bind("BEGIN IMMEDIATE").executeUpdate();
        inTransaction = true;
        writer.bind(sql, values).executeUpdate();
      } catch (SQLException e) {
        inTransaction = false;
        throw writer.failed("write to", e);
      }
    }
  }

  @Override
  public void close() {
    try (writer;
        reader) {
      inTransaction = false;
    } catch (SQLException e) {
      throw new StorageException("Cannot close %s: %s".formatted(file, e.getMessage()), e);
    }
  }

  /** A connection with its prepared statements, made anew after an error. */
  private static final class Session implements AutoCloseable {
    private final Path file;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private @Nullable Connection connection;
    private boolean closed;

    Session(Path file) {
      this.file = file;
    }

    PreparedStatement bind(String sql, Object... values) throws SQLException {
      if (closed) throw new IllegalStateException("The pond is closed.");
      if (connection == null) connection = Sqlite.connect(file, SynchronousMode.FULL);
      PreparedStatement statement = statements.get(sql);
      if (statement == null) {
        statement = connection.prepareStatement(sql);
        statements.put(sql, statement);
      }
      for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
      return statement;
    }

    /** Some errors roll a transaction back and some do not. Disconnecting always does. */
    StorageException failed(String action, SQLException cause) {
      try {
        disconnect();
      } catch (SQLException e) {
        cause.addSuppressed(e);
      }
      return Sqlite.failure(action, file, cause);
    }

    @Override
    public synchronized void close() throws SQLException {
      closed = true;
      disconnect();
    }

    private void disconnect() throws SQLException {
      Connection old = connection;
      connection = null;
      statements.clear();
      if (old != null) old.close();
    }
  }
}
