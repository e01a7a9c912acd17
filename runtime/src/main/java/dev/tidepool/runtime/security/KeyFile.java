package dev.tidepool.runtime.security;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.host.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The key that a file holds now, or else the last one that it held. Any thread may ask. */
public final class KeyFile implements Supplier<SwarmKey> {
  private static final Logger LOG = LoggerFactory.getLogger(KeyFile.class);
  private static final long REREAD_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final String TOPIC = "key file";

  private final Path file;
  private final Clock clock;
  private final Problems problems;
  private SwarmKey key;
  private long readAtNanos = Long.MIN_VALUE;

  /**
   * @param key what the file held a moment ago
   */
  public KeyFile(Path file, SwarmKey key, Clock clock, Problems problems) {
    this.file = file;
    this.key = key;
    this.clock = clock;
    this.problems = problems;
  }

  @Override
  public synchronized SwarmKey get() {
    long nowNanos = clock.monotonicNanos();
    if (nowNanos >= readAtNanos) {
      readAtNanos = nowNanos + REREAD_NANOS;
      read();
    }
    return key;
  }

  private void read() {
    try {
      SwarmKey found = SwarmKey.readFrom(file);
      problems.set(TOPIC, null);
      if (found.equals(key)) return;
      key = found;
      LOG.info("Took up the {} in {}.", key.isRotating() ? "old and the new key" : "key", file);
    } catch (IOException | IllegalArgumentException e) {
      problems.set(
          TOPIC,
          "Cannot read a swarm key from %s. This node goes on with the key that it has, but cannot start again until the file is copied from another node."
              .formatted(file));
    }
  }
}
