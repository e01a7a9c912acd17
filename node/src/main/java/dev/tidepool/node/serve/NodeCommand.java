package dev.tidepool.node.serve;

import static java.util.Objects.requireNonNull;

import dev.tidepool.node.cli.Text;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "node",
    header = "Runs a node, with the HTTP API and the built-in fish.",
    description =
        "Prints a line that begins with \"ready\" once it serves. SIGTERM or Ctrl-C stops it cleanly.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  tidepool node --data data",
      "  tidepool node --data data --key swarm.key --listen 0.0.0.0:4001 --peer office:4001"
    })
public final class NodeCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;
  @Mixin NodeOptions options = new NodeOptions();

  @Override
  public Integer call() throws InterruptedException, ReflectiveOperationException {
    try (var running = new RunningNode(options.given())) {
      var stop = new CountDownLatch(1);
      Signals.onStop(stop::countDown);
      requireNonNull(spec)
          .commandLine()
          .getOut()
          .printf(
              "ready %s name=%s id=%s%s%n",
              running.api().uri(),
              Text.printable(running.name()),
              running.node().nodeId(),
              running.swarmAddress().map(address -> " swarm=" + address).orElse(""));
      stop.await();
    }
    return ExitCode.OK;
  }
}
