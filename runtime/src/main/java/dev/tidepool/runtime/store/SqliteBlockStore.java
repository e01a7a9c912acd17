package dev.tidepool.runtime.store;

import static java.util.Objects.requireNonNull;

import dev.tidepool.runtime.store.BlockStore.Shelf;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig.SynchronousMode;

/** A table per shelf. Readers have a connection of their own, so they never wait for a sync. */
public final class SqliteBlockStore implements BlockStore {
  private static final EnumSet<Shelf> LARGE =
      EnumSet.of(Shelf.BLOCKS, Shelf.POSTINGS, Shelf.MANIFESTS, Shelf.MANIFESTS_COPY);

  private static final Map<Shelf, String> GET = forEachShelf("SELECT block FROM %s WHERE key = ?");
  private static final Map<Shelf, String> PUT =
      forEachShelf("INSERT OR REPLACE INTO %s VALUES (?, ?)");

  private final Path file;
  private final Session writer;
  private final Session reader;
  private final List<Change> pending = new ArrayList<>();

  @SuppressWarnings("ArrayRecordComponent")
  private record Change(String sql, Object... values) {}

  private SqliteBlockStore(Path file, Session writer, Session reader) {
    this.file = file;
    this.writer = writer;
    this.reader = reader;
  }

  public static SqliteBlockStore open(Path file) {
    var store = new SqliteBlockStore(file, new Session(file), new Session(file));
    try {
      for (Shelf shelf : Shelf.values()) {
        store.pending.add(
            new Change(
                "CREATE TABLE IF NOT EXISTS "
                    + shelf
                    + " (key INTEGER PRIMARY KEY, block BLOB NOT NULL)"));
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
      try (ResultSet row = reader.bind(requireNonNull(GET.get(shelf)), key).executeQuery()) {
        return row.next() ? blockOf(row, 1) : null;
      } catch (SQLException e) {
        throw reader.failed("read", e);
      }
    }
  }

  @Override
  public void forEach(Shelf shelf, BiConsumer<Long, byte[]> visitor) {
    visit(visitor, "SELECT key, block FROM " + shelf + " ORDER BY key");
  }

  @Override
  public void forEach(Shelf shelf, List<Long> keys, BiConsumer<Long, byte[]> visitor) {
    visit(
        visitor,
        "SELECT key, block FROM "
            + shelf
            + " WHERE key IN (?"
            + ", ?".repeat(keys.size() - 1)
            + ")",
        keys.toArray());
  }

  private void visit(BiConsumer<Long, byte[]> visitor, String sql, Object... values) {
    synchronized (reader) {
      try (ResultSet rows = reader.bind(sql, values).executeQuery()) {
        while (rows.next()) visitor.accept(rows.getLong(1), blockOf(rows, 2));
      } catch (SQLException e) {
        throw reader.failed("read", e);
      }
    }
  }

  @Override
  public void put(Shelf shelf, long key, byte[] block) {
    pending.add(new Change(requireNonNull(PUT.get(shelf)), key, block));
  }

  @Override
  public void clear(Shelf shelf) {
    pending.add(new Change("DELETE FROM " + shelf));
  }

  @Override
  public void discard() {
    pending.clear();
  }

  @Override
  public void sync() {
    synchronized (writer) {
      try {
        writer.bind("BEGIN IMMEDIATE").executeUpdate();
        for (Change change : pending) writer.bind(change.sql, change.values).executeUpdate();
        writer.bind("COMMIT").executeUpdate();
      } catch (SQLException e) {
        throw writer.failed("write to", e);
      } finally {
        pending.clear();
      }
    }
  }

  private static Map<Shelf, String> forEachShelf(String sql) {
    var statements = new EnumMap<Shelf, String>(Shelf.class);
    for (Shelf shelf : Shelf.values()) statements.put(shelf, sql.formatted(shelf));
    return statements;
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

  @Override
  public void close() {
    try (writer;
        reader) {
      pending.clear();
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
      PreparedStatement statement = statements.get(sql);
      if (statement == null) {
        statement = connection().prepareStatement(sql);
        statements.put(sql, statement);
      }
      for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
      return statement;
    }

    private Connection connection() throws SQLException {
      if (closed) throw new IllegalStateException("The pond is closed.");
      if (connection == null) connection = Sqlite.connect(file, SynchronousMode.FULL);
      return connection;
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
