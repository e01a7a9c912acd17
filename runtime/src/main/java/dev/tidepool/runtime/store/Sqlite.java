package dev.tidepool.runtime.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;

/** Opens SQLite files the one way that Tidepool uses them. */
public final class Sqlite {
  private Sqlite() {}

  /**
   * Writes a database as it stands at one commit to a new file. The copying is one read
   * transaction, which in WAL mode holds up no writer. SQLite's backup API would start over at each
   * write.
   */
  public static void copy(Path database, Path target) {
    try (Connection connection = connect(database, SQLiteConfig.SynchronousMode.NORMAL);
        PreparedStatement vacuum = connection.prepareStatement("VACUUM INTO ?")) {
      vacuum.setString(1, target.toAbsolutePath().toString());
      vacuum.execute();
    } catch (SQLException e) {
      throw new StorageException("Cannot copy %s: %s".formatted(database, e.getMessage()), e);
    }
  }

  public static Connection connect(Path file, SQLiteConfig.SynchronousMode syncing)
      throws SQLException {
    var config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(syncing);
    // Without it, a sync on macOS stops at the drive's cache.
    config.enableFullSync(true);
    config.setGetGeneratedKeys(false);
    // As a URI, so that a '?' in a folder's name is not read as options.
    return config.createConnection("jdbc:sqlite:" + file.toUri());
  }
}
