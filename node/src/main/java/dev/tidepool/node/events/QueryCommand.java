package dev.tidepool.node.events;

import dev.tidepool.node.client.NodeOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Asks a node once. */
@Command(
    name = "query",
    header = "Asks a node a question in AQL.",
    description = "A terminal gets a table, and a pipe or file gets JSON Lines.%n",
    abbreviateSynopsis = true,
    sortOptions = false,
    footer = {"%nExample:", "  tidepool query \"FROM 'order:WO-101' AGGREGATE LAST(_.Step)\""})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class QueryCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ResultOptions results;

  @Option(names = "--json", description = "Prints one JSON array.")
  boolean json;

  @Mixin NodeOptions node;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    Answer.print(
        node.connect().run("query", results.request(), err::println),
        json ? Printer.array(out, results::text) : results.printer(out, err),
        out);
    return ExitCode.OK;
  }
}
