package dev.tidepool.node.inspect;

import static dev.tidepool.node.cli.Text.count;
import static dev.tidepool.node.cli.Text.printable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Terminal;
import dev.tidepool.node.client.NodeClient;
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
    ObjectNode status = ask(node.connect());
    PrintWriter out = spec.commandLine().getOut();
    if (json) out.println(Terminal.harmless(status.toString()));
    else describe(status).forEach(line -> out.println(printable(line)));
    return ExitCode.OK;
  }

  private static ObjectNode ask(NodeClient client) {
    JsonNode info = client.get("/node/info");
    JsonNode offsets = client.get("/events/offsets");
    JsonNode present = offsets.path("present");
    ObjectNode status =
        JsonText.object()
            .put("address", client.address())
            .put("nodeId", client.text("/node/id"))
            .put("version", info.path("version").asText())
            .put("uptimeSeconds", info.at("/uptime/secs").asLong())
            .put("events", sum(present) + present.size())
            .put("streams", present.size())
            .put("toReplicate", sum(offsets.path("toReplicate")))
            .put("connectedNodes", info.path("connectedNodes").asLong());
    return status.set("fish", client.get("/twins"));
  }

  private static List<String> describe(JsonNode status) {
    Duration up = Duration.ofSeconds(status.path("uptimeSeconds").asLong());
    long awaited = status.path("toReplicate").asLong();
    return List.of(
        "Node     %s at %s"
            .formatted(status.path("nodeId").asText(), status.path("address").asText()),
        "Version  " + status.path("version").asText(),
        "Up for   %d d %d h %d min %d s"
            .formatted(up.toDays(), up.toHoursPart(), up.toMinutesPart(), up.toSecondsPart()),
        "Holds    %s in %s%s"
            .formatted(
                count(status.path("events").asLong(), "event"),
                count(status.path("streams").asLong(), "stream"),
                awaited == 0 ? "" : ", and awaits " + count(awaited, "event")),
        "Peers    %d connected".formatted(status.path("connectedNodes").asLong()),
        "Fish     " + String.join(", ", status.path("fish").findValuesAsText("name")));
  }

  private static long sum(JsonNode numbers) {
    long sum = 0;
    for (JsonNode number : numbers) sum += number.asLong();
    return sum;
  }
}
