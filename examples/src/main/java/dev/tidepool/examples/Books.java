package dev.tidepool.examples;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;

/** Stands for an ERP: a row for each finished workpiece, and a stock that must count each once. */
public final class Books implements AutoCloseable {
  private final Connection sql;

  public Books(Path file) throws SQLException {
    sql = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
    sql.setAutoCommit(false);
    update(
        "CREATE TABLE IF NOT EXISTS booking (workpiece TEXT PRIMARY KEY, outcome TEXT NOT NULL)");
    update("CREATE TABLE IF NOT EXISTS stock (outcome TEXT PRIMARY KEY, pieces INTEGER NOT NULL)");
    update(
        "CREATE TABLE IF NOT EXISTS review (delivery TEXT PRIMARY KEY, workpiece TEXT NOT NULL)");
    sql.commit();
  }

  /** The key and the effect share a transaction, which makes "at least once" exactly once. */
  synchronized void book(String workpiece, String outcome) throws SQLException {
    try {
      boolean isNew =
          update("INSERT INTO booking VALUES (?, ?) ON CONFLICT DO NOTHING", workpiece, outcome)
              > 0;
      if (isNew)
        update(
            "INSERT INTO stock VALUES (?, 1) ON CONFLICT DO UPDATE SET pieces = pieces + 1",
            outcome);
      sql.commit();
    } finally {
      sql.rollback();
    }
  }

  /**
   * An event broke the horizon. If its workpiece is booked already, a person should have a look.
   */
  synchronized void askForReview(String delivery, String workpiece) throws SQLException {
    try {
      update(
          "INSERT INTO review SELECT ?, workpiece FROM booking WHERE workpiece = ? ON CONFLICT DO NOTHING",
          delivery,
          workpiece);
      sql.commit();
    } finally {
      sql.rollback();
    }
  }

  /** Pieces by outcome. */
  public Map<String, Long> stock() throws SQLException {
    return counts("SELECT outcome, pieces FROM stock");
  }

  /** Late events by workpiece. */
  public Map<String, Long> reviews() throws SQLException {
    return counts("SELECT workpiece, count(*) FROM review GROUP BY workpiece");
  }

  @Override
  public synchronized void close() throws SQLException {
    sql.close();
  }

  private synchronized Map<String, Long> counts(String query) throws SQLException {
    var counts = new TreeMap<String, Long>();
    try (Statement statement = sql.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) counts.put(rows.getString(1), rows.getLong(2));
    } finally {
      sql.rollback();
    }
    return counts;
  }

  private int update(String command, String... values) throws SQLException {
    try (PreparedStatement statement = sql.prepareStatement(command)) {
      for (int i = 0; i < values.length; i++) statement.setString(i + 1, values[i]);
      return statement.executeUpdate();
    }
  }
}
