package dev.tidepool.benchmarks.harness;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** Runs a contender until the JIT compiler has little left to do for it. */
final class WarmUp {
  private static final CompilationMXBean JIT = ManagementFactory.getCompilationMXBean();
  private static final double SPELL_MICROS = 500_000;

  private WarmUp() {}

  /** Ends after a spell in which the compiler has worked less than this share of the time. */
  static void of(Round round, double quietShare, Duration limit) throws Exception {
    double leftMicros = limit.toMillis() * 1e3;
    while (leftMicros > 0) {
      long compiledMillis = JIT.getTotalCompilationTime();
      double micros = 0;
      while (micros < SPELL_MICROS) micros += Stopwatch.micros(round::run);
      if ((JIT.getTotalCompilationTime() - compiledMillis) * 1e3 < quietShare * micros) return;
      leftMicros -= micros;
    }
  }
}
