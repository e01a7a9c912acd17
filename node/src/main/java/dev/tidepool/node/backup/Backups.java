package dev.tidepool.node.backup;

import dev.tidepool.node.storage.Blobs;
import dev.tidepool.node.storage.Secrets;
import dev.tidepool.runtime.store.DataFolder;
import dev.tidepool.runtime.store.Sqlite;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes a running node's data as a ZIP archive. Each database is first copied within the data
 * folder, so that a slow reader holds no transaction open.
 */
final class Backups {
  /** Snapshots are a cache, and are left out. */
  private static final List<String> DATABASES = List.of("log.db", Blobs.FILE, Secrets.FILE);

  /** What publishing may need while the copy is on the disk. */
  private static final long SPARE_BYTES = 64 << 20;

  private final Path folder;
  private final Path scratch;

  Backups(Path folder) {
    this.folder = folder;
    scratch = folder.resolve("backup.tmp");
  }

  /** How much more free space the data folder's disk needs for a backup; 0 if it has enough. */
  long missingBytes() throws IOException {
    clearScratch();
    long largest = 0;
    for (Path database : databases()) largest = Math.max(largest, Files.size(database));
    return Math.max(0, largest + SPARE_BYTES - Files.getFileStore(folder).getUsableSpace());
  }

  /** One call at a time. The format file comes last, and so marks the archive as whole. */
  void writeTo(OutputStream out) throws IOException {
    var zip = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16));
    // The log's blocks are compressed already.
    zip.setLevel(Deflater.NO_COMPRESSION);
    for (Path database : databases()) {
      try {
        Sqlite.copy(database, scratch);
        add(database, scratch, zip);
      } finally {
        clearScratch();
      }
    }
    Path format = folder.resolve(DataFolder.FORMAT_FILE);
    add(format, format, zip);
    zip.finish();
    zip.flush();
  }

  /** A node that was killed during a backup leaves these behind. */
  private void clearScratch() throws IOException {
    Files.deleteIfExists(scratch);
    Files.deleteIfExists(scratch.resolveSibling(scratch.getFileName() + "-journal"));
  }

  private List<Path> databases() {
    return DATABASES.stream().map(folder::resolve).filter(Files::exists).toList();
  }

  private static void add(Path original, Path content, ZipOutputStream zip) throws IOException {
    zip.putNextEntry(new ZipEntry(original.getFileName().toString()));
    Files.copy(content, zip);
    zip.closeEntry();
  }
}
