package dev.tidepool.runtime.aeron;

import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Says whether Aeron's next files will fit. It maps them into memory, where a full disk is a fault
 * and not an exception. The files of links that are up have all their space already.
 */
final class DiskSpace {
  /** A link's two files, and as much again for others who write meanwhile. */
  private static final long LINK_BYTES = 2 * 2 * 3 * Driver.TERM_BYTES;

  private final LongSupplier usableBytes;
  private final Consumer<String> problems;

  DiskSpace(LongSupplier usableBytes, Consumer<String> problems) {
    this.usableBytes = usableBytes;
    this.problems = problems;
  }

  boolean holdsALink() {
    return holds(LINK_BYTES);
  }

  boolean holdsADriver() {
    return holds(Driver.FILE_BYTES + LINK_BYTES);
  }

  private boolean holds(long bytes) {
    if (usableBytes.getAsLong() >= bytes) return true;
    problems.accept(
        "The disk of the data folder is too full for a new link. Free 20 MB; links that are up go on.");
    return false;
  }
}
