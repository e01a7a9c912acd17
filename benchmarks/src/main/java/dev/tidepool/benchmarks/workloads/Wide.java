package dev.tidepool.benchmarks.workloads;

import dev.tidepool.benchmarks.factory.JobShop;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Round;
import dev.tidepool.benchmarks.harness.Samples;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Unusual inputs, each at two sizes. A rate that falls shows work that grows faster than its job.
 */
public final class Wide implements Workload {
  private static final int GROWTH = 10;
  private static final int ROUNDS = 3;

  private interface Job {
    double eventsPerSecond(Path folder, int size) throws Exception;
  }

  /**
   * @param counted what its size counts
   */
  private record Case(String name, int size, String counted, Job job) {}

  @Override
  public String name() {
    return "wide";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    var results = new ArrayList<Result>();
    for (Case each : cases(bench)) results.add(measure(each, bench));
    return results;
  }

  private static List<Case> cases(Bench bench) throws IOException {
    int events = bench.size(30_000, 4_000);
    var cases =
        new ArrayList<>(
            List.of(
                new Case("4 KB payloads", events / 10, "events", WideEvents::largePayloads),
                new Case("20 tags", events / 2, "events", WideEvents::manyTags),
                new Case("idempotency keys", events, "events", WideEvents::keyed),
                new Case("awaited one by one", events / 40, "events", WideEvents::oneByOne),
                new Case("many streams", bench.size(100, 20), "streams", WideEvents::manyStreams),
                new Case("durable consumer", events, "events", WideEvents::consumed),
                new Case("large state", events / 5, "steps", WideTwins::largeState),
                new Case(
                    "shared selection",
                    bench.size(1_000, 100),
                    "twins",
                    WideTwins::sharedSelection)));
    Path file = bench.options().jobShop;
    if (file != null) {
      JobShop shop = JobShop.read(file);
      cases.add(
          new Case(
              "job shop",
              bench.size(3, 1),
              "copies",
              (folder, copies) -> WideTwins.ofCases(folder, shop.times(copies))));
    }
    return cases;
  }

  private static Result measure(Case each, Bench bench) throws Exception {
    Round usual = () -> each.job.eventsPerSecond(bench.newFolder(), each.size);
    Round large = () -> each.job.eventsPerSecond(bench.newFolder(), GROWTH * each.size);
    large.run();
    var usualRates = new Samples();
    var largeRates = new Samples();
    for (int i = 0; i < ROUNDS; i++) {
      usualRates.add(usual.run());
      largeRates.add(large.run());
    }
    return Result.of(
            String.format(Locale.ROOT, "%s, %,d %s", each.name, GROWTH * each.size, each.counted),
            Result.Unit.EVENTS_PER_SECOND,
            largeRates.median())
        .beside(
            String.format(Locale.ROOT, "Tidepool, %,d %s", each.size, each.counted),
            usualRates.median())
        .aimingAt(Target.times(0.5));
  }
}
