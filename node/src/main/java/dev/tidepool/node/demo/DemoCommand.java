package dev.tidepool.node.demo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Tells the {@link Story} in a {@link Workshop} of its own. */
@Command(
    name = "demo",
    header = "Shows a partition, its healing and a time travel on three real nodes.",
    description =
        "Starts three processes on loopback, cuts one off, and follows a workpiece on all three."
            + " Fails unless they end up agreeing. Leaves no process or file behind.",
    footer = {"%nExample:", "  tidepool demo"})
public final class DemoCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (var workshop = new Workshop()) {
      new Story(workshop, requireNonNull(spec).commandLine().getOut()).tell();
    }
    return ExitCode.OK;
  }
}
