package dev.tidepool.benchmarks.workloads;

import dev.tidepool.NewEvent;
import dev.tidepool.Pond;
import dev.tidepool.Twins;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.JobShop;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.TallyFish;
import dev.tidepool.benchmarks.factory.Watch;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.twins.Case;
import dev.tidepool.twins.CaseFish;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The cases of {@link Wide} that vary the twins. */
final class WideTwins {
  private static final int SHARED_EVENTS = 500;
  private static final int BATCH_EVENTS = 100;

  private WideTwins() {}

  /** One case that never ends, so that its route holds every step. */
  static double largeState(Path folder, int steps) throws Exception {
    var rows = new ArrayList<JobShop.Row>();
    for (Machined event : new Factory().events(steps))
      rows.add(
          new JobShop.Row(
              "endless",
              new Case.Step(
                  event.workpiece(), event.machine(), Instant.ofEpochSecond(rows.size()))));
    return ofCases(folder, rows);
  }

  /** Each event counts once for each twin that folds it. */
  static double sharedSelection(Path folder, int count) throws Exception {
    List<Machined> events = new Factory().events(SHARED_EVENTS);
    Tally expected = Tally.of(events);
    try (Pond pond = Tidepool.open(folder)) {
      Twins<Tally> twins = pond.register(TallyFish.ofWholeFactory());
      List<Watch> watches =
          IntStream.range(0, count).mapToObj(i -> Watch.on(twins.spawn("t" + i))).toList();
      for (Watch watch : watches) watch.await(Tally.EMPTY);
      return Stopwatch.perSecond(
          (long) count * SHARED_EVENTS,
          () -> {
            publishInSmallBatches(pond, events.stream().map(Machined::tagged).toList());
            for (Watch watch : watches) watch.await(expected);
          });
    }
  }

  /** Times a node's whole run with its cases observed, and then a second one that wakes them. */
  static double ofCases(Path folder, List<JobShop.Row> rows) throws Exception {
    Map<String, List<Case.Step>> routes =
        rows.stream()
            .sorted(Comparator.comparing(row -> row.step().time()))
            .collect(
                Collectors.groupingBy(
                    JobShop.Row::id, Collectors.mapping(JobShop.Row::step, Collectors.toList())));
    double micros =
        microsUntilRoutes(folder, rows.stream().map(JobShop.Row::tagged).toList(), routes);
    return rows.size() * 1e6 / (micros + microsUntilRoutes(folder, List.of(), routes));
  }

  private static double microsUntilRoutes(
      Path folder, List<NewEvent> events, Map<String, List<Case.Step>> routes) throws Exception {
    try (Pond pond = Tidepool.open(folder)) {
      Twins<Case> cases = pond.register(new CaseFish());
      return Stopwatch.micros(
          () -> {
            for (String id : routes.keySet()) cases.spawn(id).observe(state -> {});
            publishInSmallBatches(pond, events);
            for (Map.Entry<String, List<Case.Step>> route : routes.entrySet()) {
              Case state = Check.await("a case's state", cases.spawn(route.getKey()).state());
              Check.equal("A case's route", state.route(), route.getValue());
            }
          });
    }
  }

  private static void publishInSmallBatches(Pond pond, List<NewEvent> events) throws Exception {
    for (int from = 0; from < events.size(); from += BATCH_EVENTS) {
      List<NewEvent> batch = events.subList(from, Math.min(events.size(), from + BATCH_EVENTS));
      Check.await("a batch to be stored", pond.publish(batch));
    }
  }
}
