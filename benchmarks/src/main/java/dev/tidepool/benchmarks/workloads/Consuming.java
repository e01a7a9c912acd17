package dev.tidepool.benchmarks.workloads;

import dev.tidepool.DurableConsumer;
import dev.tidepool.Pond;
import dev.tidepool.Subscription;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Samples;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Work;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.runtime.Tidepool;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Durable consumers with a handler that only counts: on a stored backlog, and beside a publisher.
 */
public final class Consuming implements Workload {
  @Override
  public String name() {
    return "consumers";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    List<Machined> events = new Factory().events(bench.size(500_000, 100_000));
    var results = new ArrayList<Result>();
    for (DurableConsumer<FactoryEvent> consumer :
        List.of(
            DurableConsumer.ofArrivals("arrivals", FactoryEvent.WORKPIECE),
            DurableConsumer.ofSettled("settled", FactoryEvent.WORKPIECE))) {
      var live = new Samples();
      var singly = new Samples();
      var batched = new Samples();
      for (int round = 0; round < bench.rounds(); round++) {
        try (Pond pond = Tidepool.open(bench.newFolder())) {
          live.add(rate(pond, consumer, 1, events.size(), () -> Batches.publish(pond, events)));
          singly.add(rate(pond, consumer, 1, events.size(), () -> {}));
          batched.add(rate(pond, consumer, Factory.BATCH_EVENTS, events.size(), () -> {}));
        }
      }
      results.add(row(consumer, "live", live));
      results.add(row(consumer, "backlog", singly));
      results.add(row(consumer, "backlog in batches", batched));
    }
    return results;
  }

  static double rate(
      Pond pond,
      DurableConsumer<FactoryEvent> consumer,
      int batchEvents,
      long events,
      Work meanwhile)
      throws Exception {
    var given = new AtomicLong();
    var all = new CompletableFuture<Boolean>();
    double rate =
        Stopwatch.perSecond(
            events,
            () -> {
              Subscription run =
                  pond.consumers()
                      .startInBatches(
                          consumer,
                          batchEvents,
                          batch -> {
                            if (given.addAndGet(batch.size()) >= events) all.complete(true);
                          });
              meanwhile.run();
              Check.await("all deliveries", all);
              run.close();
            });
    pond.consumers().delete(consumer.name()).join();
    Check.equal("The number of deliveries", given.get(), events);
    return rate;
  }

  private static Result row(DurableConsumer<?> consumer, String variant, Samples rates) {
    return Result.of(
        consumer.name() + ", " + variant, Result.Unit.EVENTS_PER_SECOND, rates.median());
  }
}
