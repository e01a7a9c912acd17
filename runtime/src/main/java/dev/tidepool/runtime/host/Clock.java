package dev.tidepool.runtime.host;

import java.time.Instant;

public interface Clock {
  Clock SYSTEM =
      new Clock() {
        @Override
        public long wallMicros() {
          Instant now = Instant.now();
          return now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
        }

        @Override
        public long monotonicNanos() {
          return System.nanoTime();
        }
      };

  /** Microseconds since 1970. It may be wrong, and may step back. */
  long wallMicros();

  long monotonicNanos();
}
