package dev.tidepool.node.events;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.client.NodeClient;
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

/** Follows a query. */
@Command(
    name = "subscribe",
    header = "Follows a query in AQL: what is stored, and then what arrives.",
    description =
        "When an aggregate changes, its old value is retracted: a table marks that row with -, and"
            + " in JSON Lines it has the type antiEvent. Ctrl-C ends it.%n",
    abbreviateSynopsis = true,
    sortOptions = false,
    footer = {"%nExample:", "  tidepool subscribe \"FROM 'order' AGGREGATE SUM(1)\""})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class SubscribeCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ResultOptions results;

  @Option(names = "--new", description = "Leaves out the events that the node already holds.")
  boolean onlyNew;

  @Mixin NodeOptions node;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    NodeClient client = node.connect();
    ObjectNode request = results.request();
    if (onlyNew) request.set("lowerBound", client.get("/events/offsets").path("present"));
    Answer.print(client.run("subscribe", request, err::println), results.printer(out, err), out);
    return ExitCode.OK;
  }
}
