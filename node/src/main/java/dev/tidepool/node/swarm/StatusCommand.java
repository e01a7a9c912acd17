package dev.tidepool.node.swarm;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.cli.Terminal;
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

/** Shows a node and its swarm. */
@Command(
    name = "status",
    header = "Shows a node and its swarm, and what is wrong with them.",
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
    NodeClient client = node.connect();
    ObjectNode status =
        ((ObjectNode) client.get("/node/status")).set("swarm", client.get("/swarm"));
    PrintWriter out = spec.commandLine().getOut();
    if (json) out.println(Terminal.harmless(status.toString()));
    else
      new StatusPage(status, Terminal.columns().orElse(Integer.MAX_VALUE))
          .lines()
          .forEach(out::println);
    return ExitCode.OK;
  }
}
