package dev.tidepool.benchmarks.peers;

import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.runtime.codec.Payloads;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Events as a user of SQLite would keep them: a row of JSON each, and a table of their tags. */
public final class SqliteRows implements AutoCloseable {
  public static final String NAME = "SQLite";

  private static final String TAGGED = " FROM tags JOIN events ON id = event WHERE tag = ?";

  private final Connection connection;
  private final PreparedStatement sum;
  private final PreparedStatement last;

  public SqliteRows(Path folder, List<Machined> events) throws SQLException {
    connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("rows.db").toUri());
    try (Statement statement = connection.createStatement()) {
      // As much cache as Tidepool keeps of its blocks.
      statement.execute("PRAGMA cache_size = -65536");
      statement.execute("PRAGMA locking_mode = EXCLUSIVE");
      statement.execute("CREATE TABLE events (id INTEGER PRIMARY KEY, payload TEXT)");
      statement.execute(
          "CREATE TABLE tags (tag TEXT, event INTEGER, PRIMARY KEY (tag, event)) WITHOUT ROWID");
    }
    insert(events);
    sum =
        connection.prepareStatement(
            "SELECT sum(payload ->> 'cycleMs')" + TAGGED + " AND payload ->> 'result' = 'good'");
    last =
        connection.prepareStatement(
            "SELECT payload ->> 'cycleMs'" + TAGGED + " ORDER BY event DESC LIMIT 1");
  }

  public long goodCycleMs() throws SQLException {
    return ask(sum, "workpiece");
  }

  public long lastCycleMs(String workpiece) throws SQLException {
    return ask(last, "workpiece:" + workpiece);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private static long ask(PreparedStatement query, String tag) throws SQLException {
    query.setString(1, tag);
    try (ResultSet row = query.executeQuery()) {
      return row.next() ? row.getLong(1) : -1;
    }
  }

  private void insert(List<Machined> events) throws SQLException {
    connection.setAutoCommit(false);
    try (PreparedStatement row = connection.prepareStatement("INSERT INTO events VALUES (?, ?)");
        PreparedStatement tag = connection.prepareStatement("INSERT INTO tags VALUES (?, ?)")) {
      for (int id = 0; id < events.size(); id++) {
        row.setInt(1, id);
        row.setString(2, Payloads.CBOR.valueToTree(events.get(id)).toString());
        row.executeUpdate();
        for (String name : events.get(id).tagged().tags().names()) {
          tag.setString(1, name);
          tag.setInt(2, id);
          tag.executeUpdate();
        }
      }
    }
    connection.setAutoCommit(true);
  }
}
