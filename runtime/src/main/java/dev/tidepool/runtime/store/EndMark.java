package dev.tidepool.runtime.store;

import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.bytes.Frames;
import dev.tidepool.runtime.host.Problems;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How many events the log has held, in a file apart from it. SQLite takes a damaged write-ahead log
 * for one that a crash has cut short, and drops the rest without a word. The mark is written after
 * each sync and never synced itself, so it may be too low but not too high.
 */
public final class EndMark implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EndMark.class);

  // Not a channel, which a publisher's interrupt would close.
  private final RandomAccessFile file;
  private final long atOpening;

  public EndMark(Path path) {
    try {
      atOpening = Files.exists(path) ? decode(Files.readAllBytes(path)) : 0;
      file = new RandomAccessFile(path.toFile(), "rw");
    } catch (IOException e) {
      throw new StorageException("Cannot use %s: %s".formatted(path, e), e);
    }
  }

  /** Reports a log that is shorter than the last run left it, for as long as this run lasts. */
  public void compare(long end, Problems problems) {
    if (end < atOpening) {
      problems.set(
          "loss",
          ("The log has lost its last %d events, through damage or because an older log.db was put in its place. "
                  + "Those that a peer has come back by themselves. A restart ends this notice.")
              .formatted(atOpening - end));
    }
    set(end);
  }

  public void set(long end) {
    try {
      file.seek(0);
      file.write(Frames.plain(ByteBuffer.allocate(Long.BYTES).putLong(end).array()));
    } catch (IOException e) {
      LOG.debug("The log's end mark stays behind.", e);
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long decode(byte[] frame) {
    try {
      return ByteBuffer.wrap(Frames.open(frame)).getLong();
    } catch (DamagedDataException cutShort) {
      return 0;
    }
  }
}
