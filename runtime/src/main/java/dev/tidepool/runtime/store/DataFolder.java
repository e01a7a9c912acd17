package dev.tidepool.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's folder, held by one pond at a time. */
public final class DataFolder implements AutoCloseable {
  public static final String FORMAT_FILE = "tidepool.format";

  /** What the format file says while a backup is being written. */
  public static final String UNFINISHED = "unfinished";

  private static final Logger LOG = LoggerFactory.getLogger(DataFolder.class);
  private static final int FORMAT = 1;

  // Closing any channel to a file drops the whole process's lock on it, so a second attempt in this
  // process must be turned away before it opens one.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  // Windows bars other processes from a locked range, and they should still read the owner's id.
  private static final long LOCKED_BYTE = 1 << 20;

  private static final String RESERVE_FILE = "tidepool.reserve";

  /** Opening a SQLite file takes 32 KiB of the disk, even to read it. */
  private static final int RESERVE_BYTES = 256 << 10;

  private final Path path;
  private final FileChannel lock;

  private DataFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Creates the folder if need be. A refusal changes nothing in it. */
  public static DataFolder claim(Path folder) {
    try {
      Path path =
          Files.isDirectory(folder)
              ? folder.toRealPath()
              : Files.createDirectories(folder).toRealPath();
      checkFormat(path);
      if (!HELD.add(path)) throw inUse(path, "this process");
      try {
        return new DataFolder(path, lock(path));
      } catch (IOException | RuntimeException e) {
        HELD.remove(path);
        throw e;
      }
    } catch (IOException e) {
      throw new StorageException(
          "Cannot use %s as a data folder (%s). Name a folder that this user may write to, on a disk with room."
              .formatted(folder, e),
          e);
    }
  }

  public Path resolve(String name) {
    return path.resolve(name);
  }

  /** Sets room aside, which is given up when the folder is claimed on a full disk. */
  synchronized void keepReserve() {
    Path reserve = resolve(RESERVE_FILE);
    if (!lock.isOpen() || reserve.toFile().length() == RESERVE_BYTES) return;
    // Zeros would take no room on a file system that compresses.
    var noise = new byte[RESERVE_BYTES];
    new SplittableRandom().nextBytes(noise);
    try {
      Files.write(reserve, noise);
    } catch (IOException e) {
      LOG.debug("No room is set aside for now.", e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD.remove(path);
    }
  }

  private static void checkFormat(Path folder) throws IOException {
    Path file = folder.resolve(FORMAT_FILE);
    if (!Files.exists(file)) return;
    String found = Files.readString(file).strip();
    if (found.equals(UNFINISHED)) {
      throw new StorageException(
          "Cannot open %s: it is a backup that was not finished. Use another backup."
              .formatted(folder));
    }
    if (!found.equals(String.valueOf(FORMAT))) {
      throw new StorageException(
          "Cannot open %s: its data has format %s, and this Tidepool reads format %d. Upgrade Tidepool."
              .formatted(folder, found, FORMAT));
    }
  }

  private static FileChannel lock(Path folder) throws IOException {
    Path file = folder.resolve("tidepool.lock");
    var channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (channel.tryLock(LOCKED_BYTE, 1, false) == null) {
        throw inUse(folder, "process " + Files.readString(file).strip());
      }
      if (folder.toFile().getUsableSpace() < RESERVE_BYTES)
        Files.deleteIfExists(folder.resolve(RESERVE_FILE));
      channel.truncate(0).write(UTF_8.encode(ProcessHandle.current().pid() + "\n"));
      stampFormat(folder);
      return channel;
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  private static void stampFormat(Path folder) throws IOException {
    Path file = folder.resolve(FORMAT_FILE);
    if (Files.exists(file)) return;
    Path draft = folder.resolve("tidepool.format.new");
    Files.writeString(draft, FORMAT + "\n", StandardOpenOption.CREATE, StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static StorageException inUse(Path folder, String owner) {
    return new StorageException(
        "Cannot open %s: %s already has it open. Close that pond, or give this node a folder of its own."
            .formatted(folder, owner));
  }
}
