package dev.tidepool.node.serve;

import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.node.backup.BackupRoutes;
import dev.tidepool.node.http.HttpApi;
import dev.tidepool.node.http.Routes;
import dev.tidepool.node.http.Tokens;
import dev.tidepool.node.http.routes.BlobRoutes;
import dev.tidepool.node.http.routes.EventRoutes;
import dev.tidepool.node.http.routes.NodeRoutes;
import dev.tidepool.node.http.routes.TwinRoutes;
import dev.tidepool.node.imports.ImportRoutes;
import dev.tidepool.node.monitoring.MonitoringRoutes;
import dev.tidepool.node.storage.Blobs;
import dev.tidepool.node.storage.Secrets;
import dev.tidepool.node.swarm.SwarmRoutes;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.pond.Node;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A pond with its fish, its swarm and its HTTP API. */
public final class RunningNode implements AutoCloseable {
  private static final Duration HANDOVER = Duration.ofSeconds(2);

  private final Node node;
  private final Optional<String> name;
  private final HttpApi api;
  private @Nullable String swarmAddress;

  /** Starts as {@code tidepool node} does with these arguments, and returns once it serves. */
  public static RunningNode start(String... arguments) {
    var options = new NodeOptions();
    new CommandLine(options).parseArgs(arguments);
    return new RunningNode(options.given());
  }

  RunningNode(GivenSettings given) {
    NodeSettings settings = NodeSettings.from(given);
    name = settings.name();
    node = openPond(settings, given);
    try {
      api = new HttpApi(settings.http(), tokens(settings), routes(settings));
    } catch (UncheckedIOException e) {
      node.close();
      throw given.bad(
          Setting.HTTP,
          "Cannot listen on %s (%s). Stop what is using it, or choose another address."
              .formatted(settings.http().address(), rootOf(e).getMessage()));
    } catch (RuntimeException | Error e) {
      node.close();
      throw e;
    }
  }

  public Node node() {
    return node;
  }

  public String name() {
    return name.orElseGet(() -> node.nodeId().substring(0, 8));
  }

  public HttpApi api() {
    return api;
  }

  /** Where other nodes can dial this one, if it listens. */
  public Optional<String> swarmAddress() {
    return Optional.ofNullable(swarmAddress);
  }

  @Override
  public void close() {
    try (node) {
      api.close();
      handOver();
    }
  }

  /** What peers have not taken by then is safe here, and is sent when the node next runs. */
  private void handOver() {
    if (node.links().neighbours().isEmpty()) return;
    node.swarm().awaitSync(HANDOVER).exceptionally(late -> null).join();
  }

  /** Every endpoint of the API is in one of these groups. */
  private List<Routes.Group> routes(NodeSettings settings) {
    var blobs = new Blobs(settings.data());
    node.beforeClose(blobs::close);
    List<FishType> types = settings.fish().stream().map(Fish::type).toList();
    return List.of(
        new NodeRoutes(node, this::name, types),
        new SwarmRoutes(node.swarm()),
        new MonitoringRoutes(node),
        new EventRoutes(node),
        new ImportRoutes(node),
        new BackupRoutes(settings.data()),
        new TwinRoutes(node, this::name, settings.fish()),
        new BlobRoutes(blobs));
  }

  private Tokens tokens(NodeSettings settings) {
    if (!settings.requireSecrets()) return new Tokens(null, System::nanoTime);
    var secrets = new Secrets(settings.data());
    node.beforeClose(secrets::close);
    return new Tokens(secrets, System::nanoTime);
  }

  private Node openPond(NodeSettings settings, GivenSettings given) {
    Tidepool.Builder builder =
        Tidepool.builder(settings.data()).onListening(address -> swarmAddress = address);
    settings.name().ifPresent(builder::name);
    settings.expected().forEach(builder::expect);
    if (settings.readOnly()) builder.readOnly();
    if (settings.onlyNamedPeers()) builder.onlyNamedPeers();
    settings.keyFile().ifPresent(builder::swarmKeyFile);
    settings.listen().ifPresent(address -> builder.listen(address.toString()));
    settings.peers().forEach(address -> builder.peer(address.toString()));
    try {
      return (Node) builder.open();
    } catch (UncheckedIOException e) {
      throw given.bad(Setting.LISTEN, String.valueOf(e.getMessage()));
    }
  }

  private static Throwable rootOf(Throwable failure) {
    return failure.getCause() == null ? failure : rootOf(failure.getCause());
  }
}
