package dev.tidepool.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Options;
import dev.tidepool.benchmarks.harness.Report;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.benchmarks.loops.Loops;
import dev.tidepool.benchmarks.workloads.CatchUp;
import dev.tidepool.benchmarks.workloads.Consuming;
import dev.tidepool.benchmarks.workloads.Disk;
import dev.tidepool.benchmarks.workloads.Http;
import dev.tidepool.benchmarks.workloads.Idle;
import dev.tidepool.benchmarks.workloads.Ingest;
import dev.tidepool.benchmarks.workloads.LateEvent;
import dev.tidepool.benchmarks.workloads.Latency;
import dev.tidepool.benchmarks.workloads.LiveTwins;
import dev.tidepool.benchmarks.workloads.Memory;
import dev.tidepool.benchmarks.workloads.Queries;
import dev.tidepool.benchmarks.workloads.Reconnect;
import dev.tidepool.benchmarks.workloads.SmallDevice;
import dev.tidepool.benchmarks.workloads.Start;
import dev.tidepool.benchmarks.workloads.Wake;
import dev.tidepool.benchmarks.workloads.Wide;
import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.Errors;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code benchmarks/run} command. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    footer = {
      "%nExample:",
      "  benchmarks/run --quick ingest wake",
      "%nExit status: 0 done, 1 a wrong result or a missed count target, 2 wrong use."
    })
public final class Main implements Callable<Integer> {
  private static final List<Workload> WORKLOADS =
      List.of(
          new Ingest(),
          new LiveTwins(),
          Wake.dense(),
          Wake.sparse(),
          new LateEvent(),
          new Reconnect(),
          new CatchUp(),
          new Latency(),
          new Disk(),
          new Memory(),
          new Idle(),
          new Queries(),
          new Http(),
          new Start(),
          new SmallDevice(),
          new Consuming(),
          new Wide());

  @Mixin Options options = new Options();

  @Option(names = "--json", description = "Prints a JSON list in place of the table.")
  boolean json;

  @Option(names = "--jmh", description = "Runs the inner loops under JMH, in place of workloads.")
  boolean jmh;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  @Parameters(paramLabel = "WORKLOAD", description = "What to run. Default: all.")
  List<String> names = List.of();

  private final Map<String, Workload> known = new LinkedHashMap<>();
  private final PrintWriter out;
  private final PrintWriter err;

  Main(List<Workload> workloads, PrintWriter out, PrintWriter err) {
    workloads.forEach(workload -> known.put(workload.name(), workload));
    this.out = out;
    this.err = err;
  }

  public static void main(String[] args) {
    var out = new PrintWriter(System.out, true, UTF_8);
    var err = new PrintWriter(System.err, true, UTF_8);
    System.exit(new Main(WORKLOADS, out, err).run(args));
  }

  int run(String... args) {
    var command = new CommandLine(this);
    command
        .getCommandSpec()
        .usageMessage()
        .description("Times Tidepool beside its peers. " + choices());
    return command
        .setOut(out)
        .setErr(err)
        .setUsageHelpWidth(100)
        .setOverwrittenOptionsAllowed(true)
        .setParameterExceptionHandler((wrongUse, given) -> Errors.report(wrongUse, err))
        .setExecutionExceptionHandler((failure, line, parsed) -> Errors.report(failure, err))
        .execute(args);
  }

  @Override
  public Integer call() throws RunnerException {
    if (!jmh) return runWorkloads();
    Loops.run(names, options.quick);
    return ExitCode.OK;
  }

  private int runWorkloads() {
    List<Workload> chosen =
        names.isEmpty()
            ? List.copyOf(known.values())
            : names.stream().distinct().map(this::named).toList();
    var report = new Report();
    boolean allRan = true;
    long start = System.nanoTime();
    for (Workload workload : chosen) {
      err.printf(
          "Running %s, at %d s...%n", workload.name(), (System.nanoTime() - start) / 1_000_000_000);
      try (var bench = new Bench(options, err::println)) {
        report.add(workload.name(), workload.run(bench));
      } catch (Exception | OutOfMemoryError failure) {
        // The other workloads' figures are still worth having.
        err.println("The workload " + workload.name() + " failed.");
        Errors.report(failure, err);
        allRan = false;
      }
    }
    out.println(json ? report.json() : report.table());
    List<String> missed = report.missedCounts();
    missed.forEach(err::println);
    return allRan && missed.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private Workload named(String name) {
    Workload workload = known.get(name);
    if (workload == null)
      throw new BadInputException("There is no workload \"%s\". %s".formatted(name, choices()));
    return workload;
  }

  private String choices() {
    return "The workloads are " + String.join(", ", known.keySet()) + ".";
  }
}
