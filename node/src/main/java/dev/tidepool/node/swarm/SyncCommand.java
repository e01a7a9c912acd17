package dev.tidepool.node.swarm;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.client.NodeOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Waits for sync. */
@Command(
    name = "sync",
    header = "Waits until a node and its peers have each other's events.",
    description =
        "Only linked peers count, and only what each held at the start. When the time is up, it says what is missing and ends with status 1.%n",
    abbreviateSynopsis = true,
    sortOptions = false,
    footer = {"%nExample:", "  tidepool sync --timeout 60 && poweroff"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class SyncCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait. Default: ${DEFAULT-VALUE}.")
  BigDecimal seconds = BigDecimal.valueOf(SwarmRoutes.DEFAULT_SYNC_SECONDS);

  @Option(names = "--json", description = "Prints JSON.")
  boolean json;

  @Mixin NodeOptions node;

  @Override
  public Integer call() throws IOException {
    JsonNode answer =
        node.connect().post("/swarm/sync", JsonText.object().put("timeoutSeconds", seconds));
    spec.commandLine().getOut().println(json ? answer : "In sync.");
    return ExitCode.OK;
  }
}
