package dev.tidepool.node.inspect;

import static dev.tidepool.node.cli.Text.count;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.Terminal;
import dev.tidepool.node.cli.Text;
import dev.tidepool.node.client.NodeClient;
import dev.tidepool.node.client.NodeOptions;
import dev.tidepool.node.client.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Shows one twin. */
@Command(
    name = "twin",
    header = "Shows the state of a twin.",
    abbreviateSynopsis = true,
    sortOptions = false,
    footer = {"%nExample:", "  tidepool twin workpiece 7 --watch"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class TwinCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "TYPE",
      description = "The fish. \"tidepool status\" lists them.")
  String type;

  @Parameters(index = "1", paramLabel = "ID", description = "The entity.")
  String id;

  @Option(names = "--watch", description = "Goes on, with a line of JSON for each new state.")
  boolean watch;

  @Option(
      names = "--at",
      paramLabel = "LAMPORT",
      description = "The state after the event with this lamport.")
  @Nullable Long at;

  @Option(names = "--json", description = "Prints JSON on a terminal too.")
  boolean json;

  @Mixin NodeOptions node;

  @Override
  public Integer call() throws IOException {
    if (watch && at != null) {
      throw new BadInputException("A past state does not go on. Give either --at or --watch.");
    }
    PrintWriter out = spec.commandLine().getOut();
    NodeClient client = node.connect();
    String path = "/twins/%s/%s".formatted(NodeClient.segment(type), NodeClient.segment(id));
    if (watch) watch(client, path, out);
    else show(client.get(at == null ? path : path + "?at=" + at), out);
    return ExitCode.OK;
  }

  private void show(JsonNode twin, PrintWriter out) {
    if (json || Terminal.columns().isEmpty()) {
      out.println(Terminal.harmless(twin.toString()));
      return;
    }
    print(twin.path("state"), out);
    out.println(
        "%s folded, %d skipped, %s."
            .formatted(
                count(twin.path("events").asLong(), "event"),
                twin.path("skipped").asLong(),
                count(twin.path("timeTravels").asLong(), "time travel")));
    if (twin.path("settled").asBoolean()) {
      out.println("Settled: no late event can undo this.");
    } else if (twin.has("settledState")) {
      out.println("Not settled: a late event may undo this. What is final so far:");
      print(twin.path("settledState"), out);
    }
  }

  private static void print(JsonNode state, PrintWriter out) {
    state.toPrettyString().lines().map(Text::printable).forEach(out::println);
  }

  private void watch(NodeClient client, String path, PrintWriter out) throws IOException {
    try (Results states =
        client.follow(path + "?watch=true", spec.commandLine().getErr()::println)) {
      while (!out.checkError()) {
        Results.Item state = states.next();
        if (state == null) throw Results.endedEarly();
        if (!state.type().equals("diagnostic")) out.println(Terminal.harmless(state.text()));
      }
    }
  }
}
