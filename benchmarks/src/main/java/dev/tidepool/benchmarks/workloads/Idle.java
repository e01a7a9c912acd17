package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.TallyFish;
import dev.tidepool.benchmarks.factory.Watch;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Child;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.node.serve.RunningNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The processor time of a node that has peers and live twins, and nothing to do. */
public final class Idle implements Workload {
  private static final int PEERS = 10;
  private static final int TWINS = 10_000;

  @Override
  public String name() {
    return "idle";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    Path keyFile = Hub.newKeyFile(bench);
    Duration window = Duration.ofSeconds(bench.size(4, 2));
    var peers = new ArrayList<Pond>();
    try (Child node =
        Child.java(QuietNode.class, bench.newFolder().toString(), keyFile.toString())) {
      var invitation = new Hub.Invitation(keyFile.toString(), node.nextAnswer(String.class));
      for (int i = 0; i < PEERS; i++) peers.add(invitation.join(bench.newFolder()));
      for (Pond peer : peers)
        Check.await("a peer to catch up", peer.swarm().awaitSync(Duration.ofMinutes(1)));
      // The JIT compiler is still busy with what came before.
      percentOfCore(node, window);
      double percent = bench.median(() -> percentOfCore(node, window));
      Check.equal("The number of links", node.ask("links", Integer.class), PEERS);
      return List.of(
          Result.of(
                  String.format(Locale.ROOT, "%d peers, %,d twins", PEERS, TWINS),
                  Result.Unit.PERCENT_OF_CORE,
                  percent)
              .aimingAt(Target.timeAtMost(2)));
    } finally {
      peers.parallelStream().forEach(Pond::close);
    }
  }

  private static double percentOfCore(Child node, Duration window) throws Exception {
    Duration before = node.processorTime();
    double micros = Stopwatch.micros(() -> Thread.sleep(window.toMillis()));
    return 100 * node.processorTime().minus(before).toNanos() / 1e3 / micros;
  }

  /** All that {@code tidepool node} runs, and the observers that keep its twins awake. */
  static final class QuietNode {
    private QuietNode() {}

    public static void main(String[] args) throws Exception {
      try (RunningNode running =
          RunningNode.start(
              "--data",
              args[0],
              "--key",
              args[1],
              "--listen",
              "127.0.0.1:0",
              "--http",
              "127.0.0.1:0")) {
        Pond pond = running.node();
        List<Machined> events = new Factory().finish(TWINS);
        Batches.publish(pond, events);
        Watch.awaitAll(pond.register(TallyFish.perWorkpiece()), Tally.byWorkpiece(events));
        Child.answer(running.swarmAddress().orElseThrow());
        Child.awaitQuestion();
        Child.answer(running.node().links().neighbours().size());
      }
    }
  }
}
