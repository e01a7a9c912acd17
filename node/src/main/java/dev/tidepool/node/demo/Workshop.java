package dev.tidepool.node.demo;

import dev.tidepool.runtime.security.SwarmKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Owns the demo's processes, cable and folder, and clears them away, also on Ctrl-C. */
final class Workshop implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Path folder = Files.createTempDirectory("tidepool-demo-");
  private final Path keyFile = folder.resolve("swarm.key");
  private final List<Process> processes = new ArrayList<>();
  private final List<Cable> cables = new ArrayList<>();
  private final Thread onExit = new Thread(this::clear);
  private boolean cleared;

  Workshop() throws IOException {
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  synchronized NodeProcess start(String name) throws IOException {
    if (cleared) throw new IllegalStateException("The demo was interrupted.");
    if (processes.isEmpty()) SwarmKey.generate().writeTo(keyFile);
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // What the launcher passes to keep newer JVMs from warning.
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(
            option -> option.matches("--(enable-native|sun-misc).*|-XX:\\+IgnoreUnrecognized.*"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            // So that what a killed JVM would leave lying about goes with the folder.
            "-XX:-UsePerfData",
            "-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve(name + "-tmp")),
            "-cp",
            System.getProperty("java.class.path"),
            DemoNode.class.getName(),
            folder.resolve(name).toString(),
            keyFile.toString()));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    processes.add(process);
    return new NodeProcess(name, process, PATIENCE);
  }

  synchronized Cable layCable(int toPort) throws IOException {
    var cable = new Cable(toPort);
    cables.add(cable);
    return cable;
  }

  @Override
  public void close() {
    clear();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException e) {
      // The JVM is exiting, and the hook finds nothing left to do.
    }
  }

  private synchronized void clear() {
    if (cleared) return;
    cleared = true;
    cables.forEach(Cable::close);
    processes.forEach(Process::destroyForcibly);
    processes.forEach(process -> process.onExit().join());
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot remove " + folder + ". Delete it yourself.", e);
    }
  }
}
