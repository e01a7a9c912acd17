package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Observer;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Child;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/** Notes when an observer first saw each event. A state shows all the events folded into it. */
final class Arrivals implements Observer<Tally> {
  /** So many events warm up both processes. */
  static final int WARM_UP = 80_000;

  private final long[] seenMicros;
  private final CompletableFuture<Tally> warm = new CompletableFuture<>();
  private final CompletableFuture<Tally> last = new CompletableFuture<>();
  private int seen;

  Arrivals(int events) {
    seenMicros = new long[events];
  }

  /**
   * By the wall clock, which is the one clock that all processes of a machine are sure to share.
   */
  static long nowMicros() {
    Instant now = Instant.now();
    return now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
  }

  @Override
  public void onState(Tally state) {
    long now = nowMicros();
    while (seen < Math.min(state.events(), seenMicros.length)) seenMicros[seen++] = now;
    if (seen >= WARM_UP) warm.complete(state);
    if (seen == seenMicros.length) last.complete(state);
  }

  /** Answers the parent process at each stage, and at last with the state and the times. */
  void report() throws Exception {
    Child.answer("ready");
    Check.await("the warm-up's events", warm);
    Child.answer("warm");
    Child.answer(Check.await("all events", last));
    Child.answer(seenMicros);
  }
}
