package dev.tidepool.node.swarm;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Terminal;
import dev.tidepool.node.cli.Text;
import dev.tidepool.node.client.NodeOptions;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Takes a node off the roster, or puts it back. */
@Command(abbreviateSynopsis = true, sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public abstract class RosterCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "NAME", description = "The node's name, or the start of its id.")
  String name;

  @Option(names = "--json", description = "Prints the node as it now stands, as JSON.")
  boolean json;

  @Mixin NodeOptions node;

  @Command(
      name = "retire",
      header = "Stops the swarm from waiting for a node that is gone.",
      description =
          "It no longer holds the horizon back. Its events are still replicated, and any that it has yet to deliver may change a settled state.%n",
      footer = {"%nExample:", "  tidepool retire press"})
  public static final class Retire extends RosterCommand {
    @Override
    String outcome(JsonNode member) {
      boolean present = !member.path("reach").asText().equals("unreachable");
      return "is retired, and no longer holds the horizon back."
          + (present
              ? " It is still running, and its events may now change settled states. \"tidepool reinstate\" undoes this."
              : "");
    }
  }

  @Command(
      name = "reinstate",
      header = "Puts a retired node back on the roster.",
      footer = {"%nExample:", "  tidepool reinstate press"})
  public static final class Reinstate extends RosterCommand {
    @Override
    String outcome(JsonNode member) {
      return "is no longer retired.";
    }
  }

  abstract String outcome(JsonNode member);

  @Override
  public Integer call() throws IOException {
    JsonNode member =
        node.connect().post("/swarm/" + spec.name(), JsonText.object().put("node", name));
    spec.commandLine()
        .getOut()
        .println(
            json
                ? Terminal.harmless(member.toString())
                : Text.printable(StatusPage.label(member) + " " + outcome(member)));
    return ExitCode.OK;
  }
}
