package dev.tidepool.node.http.routes;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidepool.Observer;
import dev.tidepool.Subscription;
import dev.tidepool.Twin;
import dev.tidepool.TwinFailedException;
import dev.tidepool.TwinStatus;
import dev.tidepool.node.http.Json;
import dev.tidepool.node.http.Source;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A line for each state of a twin. A slow reader misses some, and ends on the latest. */
final class TwinWatch<S> implements Source, Observer<S> {
  private final Twin<S> twin;
  private final Function<TwinStatus<S>, Json.Writer> describe;
  private final Runnable wakeUp;
  private final AtomicBoolean changed = new AtomicBoolean();
  private final Subscription observation;
  private @Nullable CompletableFuture<TwinStatus<S>> asked;
  private @Nullable TwinStatus<S> shown;

  TwinWatch(Twin<S> twin, Function<TwinStatus<S>, Json.Writer> describe, Runnable wakeUp) {
    this.twin = twin;
    this.describe = describe;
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
  public Next writeNext(JsonGenerator json) throws IOException {
    // An observer is given only the state, so the counts that go with it are asked for.
    if (asked == null && changed.getAndSet(false)) {
      asked = twin.status();
      var unused = asked.whenComplete((status, failure) -> wakeUp.run());
    }
    if (asked == null || !asked.isDone()) return Next.IDLE;
    CompletableFuture<TwinStatus<S>> answer = asked;
    asked = null;
    TwinStatus<S> status = answer.join();
    if (status.equals(shown)) return Next.BUSY;
    shown = status;
    // A late event or a reset may mend a failed twin, so the watch goes on.
    if (status.failure().isEmpty()) describe.apply(status).writeTo(json);
    else json.writeTree(Json.diagnostic("warning", status.failure().get()));
    return Next.ITEM;
  }

  @Override
  public void cancel() {
    observation.close();
  }

  private void noteChange() {
    changed.set(true);
    wakeUp.run();
  }
}
