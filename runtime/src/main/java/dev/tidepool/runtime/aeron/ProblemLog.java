package dev.tidepool.runtime.aeron;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each problem once, since a peer that causes one goes on trying. */
final class ProblemLog implements Consumer<String> {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemLog.class);

  /** Strangers can cause any number of different problems. */
  private static final int MAX_PER_PERIOD = 100;

  private static final long PERIOD_NANOS = TimeUnit.HOURS.toNanos(1);

  private final LongSupplier nanos;
  private final Consumer<String> output;
  private final Set<String> told = new HashSet<>();
  private long forgetAtNanos = Long.MIN_VALUE;

  ProblemLog(LongSupplier nanos) {
    this(nanos, LOG::warn);
  }

  ProblemLog(LongSupplier nanos, Consumer<String> output) {
    this.nanos = nanos;
    this.output = output;
  }

  @Override
  public void accept(String problem) {
    long nowNanos = nanos.getAsLong();
    if (nowNanos >= forgetAtNanos) {
      told.clear();
      forgetAtNanos = nowNanos + PERIOD_NANOS;
    }
    if (told.size() < MAX_PER_PERIOD && told.add(problem)) output.accept(problem);
  }
}
