package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Aql;
import dev.tidepool.Pond;
import dev.tidepool.Twins;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.TallyFish;
import dev.tidepool.benchmarks.factory.Watch;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Child;
import dev.tidepool.benchmarks.harness.Heap;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.node.serve.RunningNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Two nodes with 128 MB of heap each: one writes a long history, and the other catches up. */
public final class SmallDevice implements Workload {
  private static final List<String> SMALL_HEAP = List.of("-Xmx128m", "-XX:+ExitOnOutOfMemoryError");
  private static final int TWINS = 10_000;
  private static final Path STATUS = Path.of("/proc/self/status");
  private static final Aql<Long> SUM =
      Aql.of("FROM 'workpiece' AGGREGATE SUM(_.cycleMs)", Long.class);

  /** In millions of bytes. */
  record Footprint(double liveHeap, double peakResident) {
    static Footprint ofThisProcess() throws IOException {
      try (Stream<String> lines = Files.lines(STATUS)) {
        String peak = lines.filter(line -> line.startsWith("VmHWM:")).findFirst().orElseThrow();
        return new Footprint(
            Heap.liveBytes() / 1e6, Long.parseLong(peak.replaceAll("\\D", "")) * 1024 / 1e6);
      }
    }
  }

  /** What the author has written, and how quickly it did that and read it back. */
  record Written(
      String address, Map<String, Tally> twins, Tally log, double publishRate, double queryRate) {}

  @Override
  public String name() {
    return "small-device";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    if (!Files.exists(STATUS)) {
      bench.note("The small device is left out, because only Linux tells its resident memory.");
      return List.of();
    }
    int size = bench.size(10_000_000, 200_000);
    String keyFile = Hub.newKeyFile(bench).toString();
    try (Child author =
        Child.java(
            SMALL_HEAP,
            Author.class,
            bench.newFolder().toString(),
            keyFile,
            String.valueOf(size))) {
      Written written = author.nextAnswer(Written.class);
      try (Child newcomer =
          Child.java(SMALL_HEAP, Newcomer.class, bench.newFolder().toString(), keyFile)) {
        double catchUpRate = newcomer.ask(written, Double.class);
        Footprint ofNewcomer = newcomer.nextAnswer(Footprint.class);
        Footprint ofAuthor = author.ask("footprint", Footprint.class);
        String events = String.format(Locale.ROOT, ", %,d events", size);
        return List.of(
            Result.of("publishing" + events, Result.Unit.EVENTS_PER_SECOND, written.publishRate),
            Result.of("query" + events, Result.Unit.EVENTS_PER_SECOND, written.queryRate),
            Result.of("catching up" + events, Result.Unit.EVENTS_PER_SECOND, catchUpRate),
            Result.of("author, live heap", Result.Unit.MEGABYTES, ofAuthor.liveHeap),
            Result.of("author, peak resident", Result.Unit.MEGABYTES, ofAuthor.peakResident),
            Result.of("newcomer, live heap", Result.Unit.MEGABYTES, ofNewcomer.liveHeap),
            Result.of("newcomer, peak resident", Result.Unit.MEGABYTES, ofNewcomer.peakResident));
      }
    }
  }

  private static RunningNode startNode(String[] args, String swarmOption, String address) {
    return RunningNode.start(
        "--data", args[0], "--key", args[1], "--http", "127.0.0.1:0", swarmOption, address);
  }

  /** Publishes while twins from all over the history are live, and then queries. */
  static final class Author {
    private final Map<String, Tally> twins = new HashMap<>();
    private Tally log = Tally.EMPTY;
    private long cycleMs;

    private Author(int size) {
      int step = size / 10 / TWINS;
      for (int i = 0; i < TWINS; i++) twins.put(Factory.workpiece(i * step), Tally.EMPTY);
    }

    public static void main(String[] args) throws Exception {
      int size = Integer.parseInt(args[2]);
      try (RunningNode running = startNode(args, "--listen", "127.0.0.1:0")) {
        Child.answer(new Author(size).write(running, size));
        Child.awaitQuestion();
        Child.answer(Footprint.ofThisProcess());
      }
    }

    private Written write(RunningNode running, int size) throws Exception {
      Pond pond = running.node();
      Twins<Tally> workpieces = pond.register(TallyFish.perWorkpiece());
      Watch.awaitAll(workpieces, twins);
      double publishRate = Stopwatch.perSecond(size, () -> Batches.fill(pond, size, this::expect));
      for (Map.Entry<String, Tally> twin : twins.entrySet()) {
        Tally state = Check.await("a twin's state", workpieces.spawn(twin.getKey()).state());
        Check.equal("A twin's state", state, twin.getValue());
      }
      double queryRate =
          Stopwatch.perSecond(
              size, () -> Check.equal("The sum", pond.query(SUM).toList(), List.of(cycleMs)));
      return new Written(running.swarmAddress().orElseThrow(), twins, log, publishRate, queryRate);
    }

    private void expect(Machined event) {
      log = log.plus(event);
      cycleMs += event.cycleMs();
      twins.computeIfPresent(event.workpiece(), (id, tally) -> tally.plus(event));
    }
  }

  /** Takes in the author's log, and then wakes the same twins from it. */
  static final class Newcomer {
    private Newcomer() {}

    public static void main(String[] args) throws Exception {
      Written written = Child.nextQuestion(Written.class);
      // Events already flow while the node starts its HTTP API.
      long start = System.nanoTime();
      try (RunningNode running = startNode(args, "--peer", written.address)) {
        Pond pond = running.node();
        CatchUp.awaitEvents(pond, written.log.events());
        Child.answer(written.log.events() * 1e9 / (System.nanoTime() - start));
        Watch.awaitAll(pond.register(TallyFish.perWorkpiece()), written.twins);
        Check.equal("The new node's log", Tally.readFrom(pond), written.log);
        Child.answer(Footprint.ofThisProcess());
      }
    }
  }
}
