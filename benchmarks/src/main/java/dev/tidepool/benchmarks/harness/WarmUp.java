package dev.tidepool.benchmarks.harness;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** Runs a contender until the JIT compiler has little left to do for it. */
public final class WarmUp {
  private static final CompilationMXBean JIT = ManagementFactory.getCompilationMXBean();
  private static final double SPELL_MICROS = 500_000;
  private static final double QUIET_SHARE = 0.1;

  private WarmUp() {}

  public static void of(Round round, Duration limit) throws Exception {
    double leftMicros = limit.toMillis() * 1e3;
    while (leftMicros > 0) {
      long compiledMillis = JIT.getTotalCompilationTime();
      double micros = 0;
      while (micros < SPELL_MICROS) micros += Stopwatch.micros(round::run);
      if ((JIT.getTotalCompilationTime() - compiledMillis) * 1e3 < QUIET_SHARE * micros) return;
      leftMicros -= micros;
    }
  }
}
