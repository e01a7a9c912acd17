package dev.tidepool.runtime.store;

import dev.tidepool.runtime.host.Host;
import dev.tidepool.runtime.host.Problems;
import java.io.File;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Warns before the data folder's disk is full. */
public final class DiskWatch {
  public static final String FULL =
      "The data folder's disk is full, so events can be neither published nor received. Make room, and both resume by themselves.";

  private static final String TOPIC = "disk";
  private static final Duration PERIOD = Duration.ofSeconds(2);
  private static final long FULL_BYTES = 1 << 20;
  private static final long LEAST_SPARE_BYTES = 16 << 20;
  private static final long AMPLE_BYTES = 1 << 30;

  private final DataFolder folder;
  private final Host host;
  private final Problems problems;

  private DiskWatch(DataFolder folder, Host host, Problems problems) {
    this.folder = folder;
    this.host = host;
    this.problems = problems;
  }

  /** Looks now, and then for as long as the host runs. */
  public static void start(DataFolder folder, Host host, Problems problems) {
    new DiskWatch(folder, host, problems).look();
  }

  /** What to say of a disk, or null if it has room enough. */
  static @Nullable String verdict(long freeBytes, long totalBytes) {
    // Some file systems tell no size.
    if (totalBytes == 0) return null;
    if (freeBytes < FULL_BYTES) return FULL;
    long spare = Math.max(LEAST_SPARE_BYTES, Math.min(totalBytes / 10, AMPLE_BYTES));
    return freeBytes >= spare
        ? null
        : "The data folder's disk has less than %d MiB free. Make room, since publishing fails once it is full."
            .formatted(spare >> 20);
  }

  private void look() {
    File path = folder.resolve(".").toFile();
    String verdict = verdict(path.getUsableSpace(), path.getTotalSpace());
    problems.set(TOPIC, verdict);
    if (verdict == null) folder.keepReserve();
    host.schedule(PERIOD, this::look);
  }
}
