package dev.tidepool.node.inspect;

import static dev.tidepool.node.cli.Text.count;
import static dev.tidepool.node.cli.Text.printable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.cli.Terminal;
import dev.tidepool.node.client.NodeOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Shows what a node is and holds. */
@Command(
    name = "status",
    header = "Shows whether a node is up, and what it holds.",
    abbreviateSynopsis = true,
    sortOptions = false,
    footer = {"%nExample:", "  tidepool status --node 127.0.0.1:4454"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class StatusCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(names = "--json", description = "Prints JSON.")
  boolean json;

  @Mixin NodeOptions node;

  @Override
  public Integer call() throws IOException {
    JsonNode status = node.connect().get("/node/status");
    PrintWriter out = spec.commandLine().getOut();
    if (json) out.println(Terminal.harmless(status.toString()));
    else describe(status).forEach(line -> out.println(printable(line)));
    return ExitCode.OK;
  }

  private static List<String> describe(JsonNode status) {
    Duration up = Duration.ofSeconds(status.path("uptimeSeconds").asLong());
    List<String> peers = status.path("peers").findValuesAsText("address");
    return List.of(
        "Name     " + status.path("name").asText(),
        "Id       " + status.path("id").asText(),
        "Version  " + status.path("version").asText(),
        "Up for   %d d %d h %d min %d s"
            .formatted(up.toDays(), up.toHoursPart(), up.toMinutesPart(), up.toSecondsPart()),
        "Holds    %s in %s"
            .formatted(
                count(status.path("events").asLong(), "event"),
                count(status.path("streams").asLong(), "stream")),
        "Peers    " + (peers.isEmpty() ? "none" : String.join(", ", peers)),
        "Fish     " + String.join(", ", status.path("fish").findValuesAsText("name")));
  }
}
