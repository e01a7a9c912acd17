package dev.tidepool.node.http.routes;

import static java.util.Objects.requireNonNull;

import dev.tidepool.FishType;
import dev.tidepool.OffsetMap;
import dev.tidepool.SwarmStatus.Member;
import dev.tidepool.SwarmStatus.Reach;
import dev.tidepool.SwarmStatus.Role;
import dev.tidepool.node.http.Bodies;
import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Json;
import dev.tidepool.node.http.Routes;
import dev.tidepool.node.http.Tokens;
import dev.tidepool.node.storage.Secrets;
import dev.tidepool.runtime.pond.Node;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Logging in, and what the node says of itself. */
public final class NodeRoutes implements Routes.Group {
  /** Clients take the first number for the version of Actyx, and choose their features by it. */
  private static final String VERSION = "2.18.0-tidepool.0.1.0";

  /** Anyone can send a manifest. */
  private static final int MAX_MANIFEST_BYTES = 64 << 10;

  private record Manifest(
      @Nullable String appId,
      @Nullable String displayName,
      @Nullable String version,
      @Nullable String signature) {}

  private record Uptime(long secs, int nanos) {}

  private record SwarmState(Map<String, String> peersStatus) {}

  private record Info(int connectedNodes, Uptime uptime, String version, SwarmState swarmState) {}

  private record Peer(String nodeId, String address) {}

  private record Status(
      String name,
      String id,
      String version,
      long uptimeSeconds,
      long events,
      int streams,
      List<Peer> peers,
      List<FishType> fish) {}

  private final Node node;
  private final Supplier<String> name;
  private final List<FishType> fish;
  private final long startNanos = System.nanoTime();

  public NodeRoutes(Node node, Supplier<String> name, List<FishType> fish) {
    this.node = node;
    this.name = name;
    this.fish = fish;
  }

  @Override
  public void addTo(Routes routes) {
    routes.forAnyone(HandlerType.POST, "/auth", call -> logIn(call, routes.tokens()));
    routes.forAnyone(HandlerType.GET, "/node/id", call -> call.result(node.nodeId()));
    routes.forAnyone(
        HandlerType.GET,
        "/openapi.yaml",
        call ->
            call.contentType("application/yaml")
                .result(requireNonNull(NodeRoutes.class.getResourceAsStream("/openapi.yaml"))));
    routes.forApps(HandlerType.GET, "/node/info", (call, caller) -> Bodies.answer(call, info()));
    routes.forApps(
        HandlerType.GET, "/node/status", (call, caller) -> Bodies.answer(call, status()));
  }

  private static void logIn(Context call, Tokens tokens) throws IOException {
    Manifest manifest = Bodies.readJson(call, MAX_MANIFEST_BYTES, Json.as(Manifest.class));
    if (manifest.appId() == null || manifest.displayName() == null || manifest.version() == null) {
      throw ErrorCode.MANIFEST_INVALID.because(
          "A manifest needs \"appId\", \"displayName\" and \"version\".");
    }
    try {
      Secrets.checkAppId(manifest.appId());
    } catch (IllegalArgumentException e) {
      throw ErrorCode.MANIFEST_INVALID.because(String.valueOf(e.getMessage()));
    }
    Bodies.answer(call, Map.of("token", tokens.issue(manifest.appId(), manifest.signature())));
  }

  private Info info() {
    Duration up = uptime();
    return new Info(
        node.links().neighbours().size(),
        new Uptime(up.toSeconds(), up.toNanosPart()),
        VERSION,
        swarmState());
  }

  private SwarmState swarmState() {
    var peers = new TreeMap<String, String>();
    for (Member member : node.swarm().status().members()) {
      if (member.reach() == Reach.SELF || member.role() == Role.RETIRED) continue;
      member.nodeId().ifPresent(id -> peers.put(id, inActyxTerms(member)));
    }
    return new SwarmState(peers);
  }

  private static String inActyxTerms(Member peer) {
    if (peer.reach() == Reach.UNREACHABLE) return "NotWorking";
    if (!peer.problems().isEmpty()) return "PartiallyWorking";
    return peer.reach() == Reach.LINKED ? "LowLatency" : "HighLatency";
  }

  private Status status() {
    OffsetMap held = node.offsets();
    return new Status(
        name.get(),
        node.nodeId(),
        VERSION,
        uptime().toSeconds(),
        held.eventCount(),
        held.highest().size(),
        node.links().neighbours().stream()
            .map(peer -> new Peer(peer.nodeId(), peer.address()))
            .toList(),
        fish);
  }

  private Duration uptime() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }
}
