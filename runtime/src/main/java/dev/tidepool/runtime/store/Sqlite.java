package dev.tidepool.runtime.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;

/** Opens SQLite files the one way that Tidepool uses them. */
public final class Sqlite {
  private Sqlite() {}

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
