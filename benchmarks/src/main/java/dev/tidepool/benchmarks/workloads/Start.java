package dev.tidepool.benchmarks.workloads;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Child;
import dev.tidepool.benchmarks.harness.Peer;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.node.client.NodeOptions;
import dev.tidepool.runtime.Tidepool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;

/** From launching {@code tidepool node} until it has answered with a twin's state. */
public final class Start implements Workload {
  private static final String READY = "ready ";
  private static final String WORKPIECE = Factory.workpiece(4_711);

  @Override
  public String name() {
    return "start";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    int size = bench.size(10_000_000, 1_000_000);
    Path full = bench.newFolder();
    var history = new ArrayList<Machined>();
    try (Pond pond = Tidepool.open(full)) {
      Batches.fill(
          pond,
          size,
          event -> {
            if (event.workpiece().equals(WORKPIECE)) history.add(event);
          });
    }
    Path empty = bench.newFolder();
    return bench.raceCold(
        String.format(Locale.ROOT, "%,d events", size),
        Result.Unit.MILLISECONDS,
        Target.times(1 / 1.5),
        () -> millis(full, history),
        new Peer("Tidepool, empty", () -> millis(empty, List.of())));
  }

  private static double millis(Path folder, List<Machined> history) throws Exception {
    long start = System.nanoTime();
    try (Child node =
        Child.java(
            dev.tidepool.node.Main.class,
            "node",
            "--data",
            folder.toString(),
            "--http",
            "127.0.0.1:0")) {
      String address = node.nextLine(READY).replaceFirst(" .*", "");
      JsonNode twin =
          CommandLine.populateCommand(new NodeOptions(), "--node", address)
              .connect()
              .get("/twins/workpiece/" + WORKPIECE);
      double millis = (System.nanoTime() - start) / 1e6;
      Check.equal("The twin's count of events", twin.path("events").asInt(), history.size());
      Check.equal(
          "The twin's machine",
          twin.path("state").path("machine").asText(),
          history.isEmpty() ? "" : history.get(0).machine());
      return millis;
    }
  }
}
