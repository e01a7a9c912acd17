package dev.tidepool.node.backup;

import static dev.tidepool.node.cli.Text.count;
import static dev.tidepool.node.cli.Text.printable;

import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Progress;
import dev.tidepool.node.client.NodeClient;
import dev.tidepool.node.client.NodeException;
import dev.tidepool.node.client.NodeOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Fetches a copy of a node's data. */
@Command(
    name = "backup",
    header = "Makes a consistent copy of a running node.",
    description =
        "The node goes on working meanwhile. To restore, run \"tidepool node --data DIR\".%n",
    abbreviateSynopsis = true,
    sortOptions = false,
    footer = {"%nExample:", "  tidepool backup backups/monday"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class BackupCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "DIR", description = "A new or empty folder.")
  Path folder;

  @Option(names = "--json", description = "Prints the folder and its size as JSON.")
  boolean json;

  @Mixin NodeOptions node;

  @Override
  public Integer call() throws IOException {
    NodeClient client = node.connect();
    long bytes;
    try (var copy = Copy.into(folder);
        var progress = Progress.on(spec.commandLine().getErr());
        InputStream archive = client.download("/backup")) {
      bytes = copy.unpack(archive, done -> progress.show("Bytes copied", done));
    } catch (IOException e) {
      throw new NodeException(
          "The backup failed (%s), and nothing of it was kept. Check that the node still runs and that %s has room."
              .formatted(e.getMessage(), folder),
          e);
    }
    spec.commandLine()
        .getOut()
        .println(
            json
                ? JsonText.object().put("folder", folder.toString()).put("bytes", bytes)
                : "Copied %s to %s.".formatted(count(bytes, "byte"), printable(folder.toString())));
    return ExitCode.OK;
  }
}
