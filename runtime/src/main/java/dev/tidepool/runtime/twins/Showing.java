package dev.tidepool.runtime.twins;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls observers, which may throw anything. */
final class Showing {
  private static final Logger LOG = LoggerFactory.getLogger(Showing.class);

  private Showing() {}

  static void safely(Runnable callback) {
    try {
      callback.run();
    } catch (Throwable thrown) { // Errors too: a failed assertion must not cost it what comes next.
      LOG.error("An observer threw. It will still be told what comes next.", thrown);
    }
  }
}
