package dev.tidepool.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.TallyFish;
import dev.tidepool.benchmarks.factory.Watch;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.runtime.Tidepool;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  private static final Result FAST =
      Result.of("few", Result.Unit.EVENTS_PER_SECOND, 6_000).aimingAt(Target.times(3));
  private static final Result CALLS = Result.of("deep", Result.Unit.CALLS, 80);

  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void aMissedRatioIsOnlyReportedAndAMissingPeerGetsNone() throws IOException {
    Workload race =
        giving(
            FAST.beside("slow", 2_000.0),
            FAST.beside("quick", 3_000.0),
            FAST.beside("absent", null));

    assertThat(run(List.of(race), "--json")).isZero();

    JsonNode rows = new ObjectMapper().readTree(out.toString());
    assertThat(rows.findValuesAsText("peerName")).containsExactly("slow", "quick", "absent");
    assertThat(rows.findValuesAsText("ratio")).containsExactly("3.0", "2.0", "null");
    assertThat(rows.findValuesAsText("met")).containsExactly("true", "false", "null");
  }

  @Test
  void aCountAboveItsTargetFailsTheRun() {
    assertThat(run(List.of(giving(CALLS.aimingAt(Target.countAtMost(80)))))).isZero();
    assertThat(run(List.of(giving(CALLS.aimingAt(Target.countAtMost(79)))))).isEqualTo(1);
    assertThat(err.toString()).containsOnlyOnce("missed its count target (deep)");
  }

  @Test
  void eventsFoldedInTheWrongOrderFailTheRunButNotTheOtherWorkloads() {
    Workload misordered =
        new Stub(
            "misordered",
            bench -> {
              List<Machined> events = new Factory().events(2);
              try (Pond pond = Tidepool.open(bench.newFolder())) {
                Batches.publish(pond, List.of(events.get(1), events.get(0)));
                Watch.on(pond.register(TallyFish.ofWholeFactory()).spawn("all"))
                    .await(Tally.of(events));
              }
              return List.of(FAST);
            });

    assertThat(run(List.of(misordered, giving(CALLS)))).isEqualTo(1);

    assertThat(err.toString()).contains("misordered failed", "An observed state is Tally[events=2");
    assertThat(out.toString()).contains("reducer calls").doesNotContain("misordered");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void anUnknownWorkloadIsRefusedBeforeAnyRuns() {
    assertThat(run(List.of(giving(CALLS)), "given", "gvien")).isEqualTo(2);
    assertThat(err.toString())
        .contains("\"gvien\". The workloads are given.")
        .doesNotContain("Running");
  }

  private int run(List<Workload> workloads, String... args) {
    String[] all =
        Stream.concat(Stream.of("--folder", folder.toString()), Stream.of(args))
            .toArray(String[]::new);
    return new Main(workloads, new PrintWriter(out), new PrintWriter(err)).run(all);
  }

  private static Workload giving(Result... results) {
    return new Stub("given", bench -> List.of(results));
  }

  private interface Job {
    List<Result> run(Bench bench) throws Exception;
  }

  private record Stub(String name, Job job) implements Workload {
    @Override
    public List<Result> run(Bench bench) throws Exception {
      return job.run(bench);
    }
  }
}
