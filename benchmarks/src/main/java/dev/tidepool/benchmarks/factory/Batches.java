package dev.tidepool.benchmarks.factory;

import dev.tidepool.Metadata;
import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.harness.Check;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;

/** Writes events in batches, with the same number in flight for every contender. */
public final class Batches {
  private static final int IN_FLIGHT = 8;
  private static final int FILL_EVENTS = 50_000;

  private Batches() {}

  public static void publish(Pond pond, List<Machined> events)
      throws InterruptedException, ExecutionException {
    write(events, batch -> publishOne(pond, batch));
  }

  /** Publishes a new factory's first events, without holding many at once. */
  public static void fill(Pond pond, int count, Consumer<Machined> onEach)
      throws InterruptedException, ExecutionException {
    var factory = new Factory();
    for (int left = count; left > 0; left -= FILL_EVENTS) {
      List<Machined> events = factory.events(Math.min(left, FILL_EVENTS));
      events.forEach(onEach);
      publish(pond, events);
    }
  }

  public static CompletableFuture<List<Metadata>> publishOne(Pond pond, List<Machined> batch) {
    return pond.publish(batch.stream().map(Machined::tagged).toList());
  }

  /** Writes each event on its own, with as many in flight as the batches would hold. */
  public static <T> void writeSingly(List<T> events, Function<T, CompletableFuture<?>> store)
      throws InterruptedException, ExecutionException {
    write(
        events,
        batch ->
            CompletableFuture.allOf(
                batch.stream().map(store).toArray(CompletableFuture<?>[]::new)));
  }

  /** Returns once every batch is acknowledged. */
  public static <T> void write(List<T> events, Function<List<T>, CompletableFuture<?>> store)
      throws InterruptedException, ExecutionException {
    var open = new ArrayDeque<CompletableFuture<?>>();
    for (List<T> batch : Factory.inBatches(events)) {
      if (open.size() == IN_FLIGHT) Check.await("a batch to be stored", open.remove());
      open.add(store.apply(batch));
    }
    for (CompletableFuture<?> last : open) Check.await("a batch to be stored", last);
  }
}
