package dev.tidepool.node.serve;

import static java.util.Objects.requireNonNull;

import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.Text;
import dev.tidepool.runtime.security.SwarmKey;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "keygen",
    header = "Writes a new swarm key.",
    description = "Only its owner can read the file. Copy it to every node of the swarm.",
    footer = {"%nExample:", "  tidepool keygen swarm.key"})
public final class KeygenCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "A file that does not exist yet.")
  @Nullable Path file;

  @Override
  public Integer call() {
    try {
      SwarmKey.generate().writeTo(requireNonNull(file));
    } catch (FileAlreadyExistsException e) {
      throw new BadInputException(
          file + " already exists, and a key is never overwritten. Name a new file.", e);
    } catch (IOException e) {
      throw new BadInputException(
          "Cannot write %s. Name a file in a folder that exists and that you may write to."
              .formatted(file),
          e);
    }
    requireNonNull(spec)
        .commandLine()
        .getOut()
        .println(Text.printable("Wrote a new swarm key to " + file + "."));
    return ExitCode.OK;
  }
}
