package dev.tidepool.node.http.routes;

import dev.tidepool.Observer;
import dev.tidepool.Subscription;
import dev.tidepool.Twin;
import dev.tidepool.TwinFailedException;
import dev.tidepool.TwinStatus;
import dev.tidepool.node.http.Json;
import dev.tidepool.node.http.Source;
import dev.tidepool.runtime.aql.value.JsonBytes;
import dev.tidepool.runtime.horizon.Settled;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A line for each state of a twin, and for its settling. A slow reader misses some, and ends on the
 * latest.
 */
final class TwinWatch<S> implements Source, Observer<S> {
  private final Twin<S> twin;
  private final Function<TwinStatus<S>, Json.Writer> describe;
  private final Settled settled;
  private final Runnable wakeUp;
  private final Runnable onAdvance = this::noteAdvance;
  private final AtomicBoolean changed = new AtomicBoolean();
  private final Subscription observation;
  private @Nullable CompletableFuture<TwinStatus<S>> asked;
  private List<?> shown = List.of();

  TwinWatch(
      Twin<S> twin,
      Function<TwinStatus<S>, Json.Writer> describe,
      Settled settled,
      Runnable wakeUp) {
    this.twin = twin;
    this.describe = describe;
    this.settled = settled;
    this.wakeUp = wakeUp;
    observation = twin.observe(this);
  }

  @Override
  public void onState(S state) {
    noteChange();
  }

  @Override
  public void onFailure(TwinFailedException failure) {
    noteChange();
  }

  @Override
  public Next writeNext(JsonBytes json) {
    // An observer is given only the state, so the counts that go with it are asked for.
    if (asked == null && changed.getAndSet(false)) {
      asked = twin.status();
      var unused = asked.whenComplete((status, failure) -> wakeUp.run());
    }
    if (asked == null || !asked.isDone()) return Next.IDLE;
    CompletableFuture<TwinStatus<S>> answer = asked;
    asked = null;
    TwinStatus<S> status = answer.join();
    if (!status.settled() && status.failure().isEmpty()) {
      settled.watch(onAdvance);
      if (!settled.horizon().equals(status.horizon())) noteAdvance();
    }
    List<?> gist = gistOf(status);
    if (gist.equals(shown)) return Next.BUSY;
    shown = gist;
    // A late event or a reset may mend a failed twin, so the watch goes on.
    json.writeRaw(
        Json.bytes(
            status.failure().isEmpty()
                ? describe.apply(status)
                : Json.diagnostic("warning", status.failure().get())));
    return Next.ITEM;
  }

  @Override
  public void cancel() {
    observation.close();
    settled.unwatch(onAdvance);
  }

  /** What is worth a line. The horizon alone is not. */
  private static List<?> gistOf(TwinStatus<?> status) {
    return List.of(
        status.state(),
        status.events(),
        status.skipped(),
        status.timeTravels(),
        status.failure(),
        status.settled(),
        status.settledState());
  }

  private void noteAdvance() {
    settled.unwatch(onAdvance);
    noteChange();
  }

  private void noteChange() {
    changed.set(true);
    wakeUp.run();
  }
}
