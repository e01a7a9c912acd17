package dev.tidepool.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.node.serve.RunningNode;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.stream.Stream;

/**
 * Runs the usual commands against a node of its own. The launcher notes which classes that loads,
 * and archives them so that commands start sooner.
 */
public final class Rehearsal {
  private Rehearsal() {}

  /** Takes an empty folder to work in. */
  public static void main(String[] args) {
    System.exit(succeedsIn(args[0]) ? 0 : 1);
  }

  static boolean succeedsIn(String folder) {
    var out = new PrintWriter(Writer.nullWriter());
    var err = new PrintWriter(System.err, true, UTF_8);
    try (var node = RunningNode.start("--data", folder, "--http", "127.0.0.1:0")) {
      return Stream.of(
              "publish --id workpiece:1 {}",
              "query FROM['a']",
              "twin workpiece 1",
              "status",
              "export",
              "query --help")
          .map(command -> command + " --node " + node.api().address())
          .allMatch(command -> Main.run(out, err, command.split(" ")) == 0);
    }
  }
}
