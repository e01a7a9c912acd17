package dev.tidepool.benchmarks.harness;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A figure counts only if the work was done, and done right. */
public final class Check {
  /** Far longer than any step takes, so that lost work is an error and not a hang. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final long POLL_MILLIS = 5;

  private Check() {}

  /** Something to wait for. */
  @FunctionalInterface
  public interface Condition {
    boolean holds() throws Exception;
  }

  public static void equal(String what, Object actual, Object expected) {
    if (!actual.equals(expected))
      throw new IllegalStateException(
          "%s is %s, and should be %s.".formatted(what, actual, expected));
  }

  public static <T> T await(String what, CompletableFuture<T> future)
      throws InterruptedException, ExecutionException {
    try {
      return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      throw gaveUp(what);
    }
  }

  public static void until(String what, Condition condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.holds()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) throw gaveUp(what);
      Thread.sleep(POLL_MILLIS);
    }
  }

  private static IllegalStateException gaveUp(String what) {
    return new IllegalStateException(
        "Waited %d s in vain for %s.".formatted(PATIENCE.toSeconds(), what));
  }
}
