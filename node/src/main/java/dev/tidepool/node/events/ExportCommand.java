package dev.tidepool.node.events;

import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Progress;
import dev.tidepool.node.cli.Terminal;
import dev.tidepool.node.client.NodeOptions;
import dev.tidepool.node.client.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Writes events in the form that {@code import} reads. */
@Command(
    name = "export",
    header = "Writes a node's events as JSON Lines, in log order.",
    description = "\"tidepool import\" reads them back.%n",
    abbreviateSynopsis = true,
    sortOptions = false,
    footer = {"%nExample:", "  tidepool export > events.jsonl"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ExportCommand implements Callable<Integer> {
  /** Of events that share a key a query reads one, but a narrower selection may need another. */
  private static final String EVERY_EVENT_FROM = "PRAGMA repeats := keep\nFROM ";

  @Spec CommandSpec spec;

  @Option(
      names = "--from",
      paramLabel = "TAGS",
      description = "A tag expression, such as \"'order' & TIME > 7D ago\". Default: all events.")
  String from = "allEvents";

  @Mixin NodeOptions node;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    Results events =
        node.connect()
            .run("query", JsonText.object().put("query", EVERY_EVENT_FROM + from), err::println);
    Printer lines = Printer.lines(out, Results.Item::text);
    var exported = new AtomicLong();
    try (var progress = Progress.on(err)) {
      Answer.print(
          events,
          event -> {
            lines.add(event);
            if (Terminal.columns().isEmpty())
              progress.show("Events exported", exported.incrementAndGet());
          },
          out);
    }
    return ExitCode.OK;
  }
}
