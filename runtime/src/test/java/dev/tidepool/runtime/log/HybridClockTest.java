package dev.tidepool.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.runtime.host.Clock;
import org.junit.jupiter.api.Test;

class HybridClockTest {
  private long nanos;
  private final Clock clock =
      new Clock() {
        @Override
        public long wallMicros() {
          throw new AssertionError("The writer reads the wall clock, once per batch.");
        }

        @Override
        public long monotonicNanos() {
          return nanos;
        }
      };

  @Test
  void itFollowsTheWallClockAndNeverRepeats() {
    var lamports = new HybridClock(clock, 0);
    assertThat(lamports.take(3, 1_000)).isEqualTo(1_000);
    assertThat(lamports.take(1, 1_000)).isEqualTo(1_003);
    assertThat(lamports.take(1, 5_000)).isEqualTo(5_000);
  }

  @Test
  void behindAPeerItRunsOnAtTheSpeedOfTime() {
    var lamports = new HybridClock(clock, 0);
    lamports.witness(1_000_000);
    assertThat(lamports.take(1, 10)).isEqualTo(1_000_001);
    nanos += 7_000_000;
    assertThat(lamports.take(1, 7_010)).isEqualTo(1_007_000);
  }

  @Test
  void itSurvivesAClockThatStepsBackOrIsCenturiesAhead() {
    assertThat(new HybridClock(clock, 9_000).take(1, 5)).isEqualTo(9_001);
    assertThat(new HybridClock(clock, 0).take(1, Long.MAX_VALUE)).isLessThan(1L << 53);
  }
}
