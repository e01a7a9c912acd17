package dev.tidepool.node.processes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.Main;
import dev.tidepool.node.Run;
import dev.tidepool.node.client.NodeClient;
import dev.tidepool.node.client.NodeOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** {@code tidepool node} in a process of its own. Its warnings go to {@code target/node-logs}. */
public final class NodeProcess implements AutoCloseable {
  private static final Pattern READY = Pattern.compile("ready \\w+://(\\S+) .*?(?: swarm=(\\S+))?");
  private static final Path LOGS = Path.of("target", "node-logs");

  public final String name;
  public final Path data;
  private final List<String> wrapper;
  private final Map<String, List<String>> flags = new LinkedHashMap<>();
  private final Map<String, String> clientFlags = new ConcurrentHashMap<>();
  private volatile ThreadLocal<NodeClient> clients = ThreadLocal.withInitial(this::connect);
  private Process process;
  private String swarmAddress;

  /**
   * @param wrapper a command that replaces itself with the node's, or nothing
   */
  public NodeProcess(String name, Path data, String... wrapper) {
    this.name = name;
    this.data = data;
    this.wrapper = List.of(wrapper);
    with("--name", name).with("--data", data.toString()).with("--http", "127.0.0.1:0");
  }

  /** The command line for these arguments, on a JVM that is quick to start. */
  public static List<String> command(List<String> arguments) {
    var command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(arguments);
    return command;
  }

  /** Starts them side by side, and returns once all serve. */
  public static void start(NodeProcess... nodes) {
    try {
      for (NodeProcess node : nodes) node.launch();
      for (NodeProcess node : nodes) node.awaitReady();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the flag once for each value, from the next start on. */
  public NodeProcess with(String flag, String... values) {
    flags.put(flag, Stream.of(values).map(value -> flag + "=" + value).toList());
    return this;
  }

  /** Gives the flag to whatever calls the node from now on. */
  public NodeProcess calledWith(String flag, String value) {
    clientFlags.put(flag, value);
    clients = ThreadLocal.withInitial(this::connect);
    return this;
  }

  public String swarmAddress() {
    return swarmAddress;
  }

  /** The calling thread's own. */
  public NodeClient client() {
    return clients.get();
  }

  public Run run(String... arguments) {
    return Run.tidepool(
        Stream.concat(Stream.of(arguments), clientArguments()).toArray(String[]::new));
  }

  /** The output of a command that must succeed. */
  public String ok(String... arguments) {
    Run run = run(arguments);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out();
  }

  public String id() {
    return client().get("/node/status").get("id").asText();
  }

  public JsonNode swarm() {
    return client().get("/swarm");
  }

  /** Such as "linked"; empty if this node has not heard of the other. */
  public String reachOf(String nodeId) {
    return swarm()
        .get("nodes")
        .valueStream()
        .filter(node -> node.path("id").asText().equals(nodeId))
        .map(node -> node.get("reach").asText())
        .collect(Collectors.joining());
  }

  public void pause() {
    signal("STOP");
  }

  public void resume() {
    signal("CONT");
  }

  /** As a quota would. Its log of warnings is a file too. */
  public void limitFilesTo(String bytes) {
    Programs.run("prlimit --pid=%d --fsize=%s:".formatted(process.pid(), bytes));
  }

  /** The HTTP status of {@code /health}. */
  public int health() throws IOException {
    var url = URI.create("http://" + client().address() + "/health").toURL();
    return ((HttpURLConnection) url.openConnection(Proxy.NO_PROXY)).getResponseCode();
  }

  public void stop() {
    process.toHandle().destroy();
    assertThat(process.onExit().join().exitValue()).isZero();
  }

  /** As {@code kill -9}. It fails if the node had ended by itself. */
  public void kill() {
    assertThat(process.isAlive()).as("%s still runs", name).isTrue();
    close();
  }

  @Override
  public void close() {
    if (process != null) process.destroyForcibly().onExit().join();
  }

  @Override
  public String toString() {
    return name;
  }

  private void launch() throws IOException {
    var arguments = new ArrayList<>(List.of("node"));
    flags.values().forEach(arguments::addAll);
    var builder = new ProcessBuilder(new ArrayList<>(wrapper));
    builder.command().addAll(command(arguments));
    Files.createDirectories(LOGS);
    process = builder.redirectError(Redirect.appendTo(log().toFile())).start();
  }

  private void awaitReady() throws IOException {
    Matcher ready = READY.matcher(String.valueOf(process.inputReader(UTF_8).readLine()));
    assertThat(ready.matches()).as("%s starts. See %s", name, log()).isTrue();
    swarmAddress = ready.group(2);
    if (!ready.group(1).startsWith("0.0.0.0")) calledWith("--node", ready.group(1));
  }

  private Path log() {
    return LOGS.resolve(name + ".log");
  }

  private void signal(String signal) {
    Programs.run("kill -%s %d".formatted(signal, process.pid()));
  }

  private Stream<String> clientArguments() {
    return clientFlags.entrySet().stream().map(flag -> flag.getKey() + "=" + flag.getValue());
  }

  private NodeClient connect() {
    try {
      return CommandLine.populateCommand(
              new NodeOptions(), clientArguments().toArray(String[]::new))
          .connect();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
