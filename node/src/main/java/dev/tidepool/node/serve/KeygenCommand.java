package dev.tidepool.node.serve;

import static java.util.Objects.requireNonNull;

import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.Text;
import dev.tidepool.runtime.security.SwarmKey;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "keygen",
    header = "Writes a new swarm key, or rotates one.",
    description =
        "Only its owner can read the file. After each step, copy it to every node of the swarm. Running nodes take it up within a second.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  tidepool keygen swarm.key",
      "  tidepool keygen --rotate swarm.key",
      "  tidepool keygen --finish swarm.key"
    })
public final class KeygenCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  @Option(names = "--rotate", description = "Adds a new key beside the one in FILE.")
  boolean rotate;

  @Option(names = "--finish", description = "Drops the old key, once every node has the new one.")
  boolean finish;

  @Parameters(
      paramLabel = "FILE",
      description = "A file that does not exist yet, or the one to rotate.")
  @Nullable Path file;

  @Override
  public Integer call() {
    if (rotate && finish) {
      throw new BadInputException(
          "Use --rotate, copy the file to every node, and only then use --finish.");
    }
    String done;
    if (rotate) {
      change(SwarmKey::beginRotation);
      done = "Added a new key to %s. Copy this file to every node, and then use --finish.";
    } else if (finish) {
      change(SwarmKey::finishRotation);
      done = "Dropped the old key from %s. Copy this file to every node.";
    } else {
      create();
      done = "Wrote a new swarm key to %s.";
    }
    requireNonNull(spec).commandLine().getOut().println(Text.printable(done.formatted(file)));
    return ExitCode.OK;
  }

  private void change(UnaryOperator<SwarmKey> step) {
    try {
      step.apply(SwarmKey.readFrom(requireNonNull(file))).replace(file);
    } catch (IllegalStateException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    } catch (IOException | IllegalArgumentException e) {
      throw new BadInputException(
          "Cannot change the key in %s. Name a swarm key's file that you may write to, as well as to its folder."
              .formatted(file),
          e);
    }
  }

  private void create() {
    try {
      SwarmKey.generate().writeTo(requireNonNull(file));
    } catch (FileAlreadyExistsException e) {
      throw new BadInputException(
          file
              + " already exists, and a key is never overwritten. Name a new file, or use --rotate.",
          e);
    } catch (IOException e) {
      throw new BadInputException(
          "Cannot write %s. Name a file in a folder that exists and that you may write to."
              .formatted(file),
          e);
    }
  }
}
