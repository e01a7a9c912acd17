package dev.tidepool.benchmarks.factory;

import dev.tidepool.Observer;
import dev.tidepool.Twin;
import dev.tidepool.Twins;
import dev.tidepool.benchmarks.harness.Check;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Observes one twin or entity, for one thread that waits for its states. */
public final class Watch implements Observer<Tally> {
  private @Nullable Tally latest;
  private @Nullable CompletableFuture<Tally> reached;
  private long awaitedEvents;

  public static Watch on(Twin<Tally> twin) {
    var watch = new Watch();
    twin.observe(watch);
    return watch;
  }

  /** Observes the twins with these ids from now on, and waits for these states. */
  public static void awaitAll(Twins<Tally> twins, Map<String, Tally> expected)
      throws InterruptedException, ExecutionException {
    var watches = new LinkedHashMap<Watch, Tally>();
    expected.forEach((id, state) -> watches.put(on(twins.spawn(id)), state));
    for (Map.Entry<Watch, Tally> watch : watches.entrySet()) watch.getKey().await(watch.getValue());
  }

  @Override
  public synchronized void onState(Tally state) {
    latest = state;
    if (reached != null && state.events() >= awaitedEvents) {
      reached.complete(state);
      reached = null;
    }
  }

  /** Waits for a state of so many events, and checks that it is this one. */
  public void await(Tally expected) throws InterruptedException, ExecutionException {
    var state = new CompletableFuture<Tally>();
    synchronized (this) {
      reached = state;
      awaitedEvents = expected.events();
      if (latest != null) onState(latest);
    }
    Check.equal("An observed state", Check.await("a state of all events", state), expected);
  }
}
