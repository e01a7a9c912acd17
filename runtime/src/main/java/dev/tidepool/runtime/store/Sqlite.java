package dev.tidepool.runtime.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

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

  /**
   * Names the cause of an error, and its remedy.
   *
   * @param action such as "read" or "write to"
   */
  public static StorageException failure(String action, Path file, SQLException cause) {
    SQLiteErrorCode code =
        cause instanceof SQLiteException known
            ? known.getResultCode()
            : SQLiteErrorCode.UNKNOWN_ERROR;
    String cannot = "Cannot %s %s: ".formatted(action, file);
    String remedy = " Nothing stored is lost. Make room, and writing resumes by itself.";
    return switch (code) {
      case SQLITE_FULL -> new DiskFullException(cannot + "the disk is full." + remedy, cause);
      // SQLite gives no more detail for a quota or a limit on a file's size.
      case SQLITE_IOERR_WRITE, SQLITE_IOERR_SHMSIZE ->
          new DiskFullException(
              cannot + "the disk is full, over a quota, or failing." + remedy, cause);
      // Our statements are fixed, so a plain error means that the schema has changed under them.
      case SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR ->
          new DamagedFileException(file, cause.getMessage());
      default ->
          new StorageException(
              cannot + cause.getMessage() + ". Check the disk, and that this user may write there.",
              cause);
    };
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
