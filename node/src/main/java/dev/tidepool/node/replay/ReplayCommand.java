package dev.tidepool.node.replay;

import static java.util.Objects.requireNonNull;

import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.Progress;
import dev.tidepool.node.csv.Column;
import dev.tidepool.node.csv.CsvOptions;
import dev.tidepool.node.csv.CsvTable;
import dev.tidepool.node.csv.CsvTable.Wanted;
import dev.tidepool.node.csv.Row;
import dev.tidepool.simulation.replay.RecordedStep;
import dev.tidepool.simulation.replay.Replay;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Reads the file, runs the replay and reports on it. */
@Command(
    name = "replay",
    header = "Sends a recorded log through a simulated swarm.",
    description =
        "Each device becomes a node, and publishes its rows at their recorded times while the network"
            + " splits and loses messages. Then every case on every node is checked.%n",
    abbreviateSynopsis = true,
    requiredOptionMarker = '*',
    sortOptions = false,
    footer = {
      "%nExample:",
      "  tidepool replay samples/workshop.csv --case Order --activity Step --device Station --time Finished"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ReplayCommand implements Callable<Integer> {
  private static final long MAX_FILE_BYTES = 500_000_000;

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "FILE.csv",
      description = "A table with one row for each step of a case.")
  Path file;

  @Option(
      names = "--case",
      required = true,
      paramLabel = "COLUMN",
      description = "The case, such as a work order.")
  String caseColumn;

  @Option(
      names = "--activity",
      required = true,
      paramLabel = "COLUMN",
      description = "What was done.")
  String activityColumn;

  @Option(
      names = "--device",
      required = true,
      paramLabel = "COLUMN",
      description = "The device that did it.")
  String deviceColumn;

  @Option(
      names = "--time",
      required = true,
      paramLabel = "COLUMN",
      description = "The date and time at which it did.")
  String timeColumn;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Picks the links and the faults. Default: 1.")
  long seed = 1;

  @Option(names = "--json", description = "Prints the result, with every case's route, as JSON.")
  boolean json;

  @Mixin CsvOptions csv;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    List<RecordedStep> steps = readSteps(err);
    Replay.Outcome outcome;
    try (var progress = Progress.on(err)) {
      outcome = prepare(steps).run(done -> progress.show("Rows replayed", done, steps.size()));
    }
    var report = new ReplayReport(outcome, seed);
    if (json) report.printJson(out);
    else report.printSummary(out);
    if (outcome.converged()) return ExitCode.OK;
    throw new IllegalStateException(report.disagreement());
  }

  private Replay prepare(List<RecordedStep> steps) {
    try {
      return new Replay(steps, seed);
    } catch (IllegalArgumentException pastALimit) {
      throw new BadInputException(String.valueOf(pastALimit.getMessage()), pastALimit);
    }
  }

  private List<RecordedStep> readSteps(PrintWriter err) throws IOException {
    // Every step is held in memory.
    if (file.toFile().length() > MAX_FILE_BYTES) {
      throw new BadInputException("%s is larger than 500 MB. Split it.".formatted(file));
    }
    List<Wanted> wanted =
        List.of(
            new Wanted(caseColumn, "--case"),
            new Wanted(activityColumn, "--activity"),
            new Wanted(deviceColumn, "--device"),
            new Wanted(timeColumn, "--time"));
    var steps = new ArrayList<RecordedStep>();
    try (var table = CsvTable.read(file, csv, wanted, err::println)) {
      List<Column> columns = wanted.stream().map(table::column).toList();
      table.readTimes(columns.get(3));
      for (Row row : table.rows()) {
        steps.add(
            new RecordedStep(
                row.get(columns.get(0)),
                row.get(columns.get(1)),
                row.get(columns.get(2)),
                requireNonNull(row.time())));
      }
    }
    return steps;
  }
}
