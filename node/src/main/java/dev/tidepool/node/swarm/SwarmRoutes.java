package dev.tidepool.node.swarm;

import dev.tidepool.Swarm;
import dev.tidepool.SwarmStatus.Member;
import dev.tidepool.node.http.Bodies;
import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Json;
import dev.tidepool.node.http.Routes;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The swarm's status, its roster, and waiting for sync. */
public final class SwarmRoutes implements Routes.Group {
  static final int DEFAULT_SYNC_SECONDS = 30;
  private static final int MAX_SYNC_SECONDS = 3600;

  private record Choice(@Nullable String node) {}

  private record Wait(@Nullable Double timeoutSeconds) {}

  private final Swarm swarm;

  public SwarmRoutes(Swarm swarm) {
    this.swarm = swarm;
  }

  @Override
  public void addTo(Routes routes) {
    routes.forApps(
        HandlerType.GET,
        "/swarm",
        (call, caller) -> Bodies.answer(call, SwarmJson.of(swarm.status())));
    routes.forApps(HandlerType.POST, "/swarm/sync", (call, caller) -> awaitSync(call));
    routes.forOperators(
        HandlerType.POST, "/swarm/retire", (call, caller) -> decide(call, swarm::retire));
    routes.forOperators(
        HandlerType.POST, "/swarm/reinstate", (call, caller) -> decide(call, swarm::reinstate));
  }

  private void awaitSync(Context call) throws IOException {
    Double given = Bodies.readJson(call, Json.as(Wait.class)).timeoutSeconds();
    double seconds = given == null ? DEFAULT_SYNC_SECONDS : given;
    if (!(seconds > 0 && seconds <= MAX_SYNC_SECONDS)) {
      throw ErrorCode.BAD_REQUEST.because(
          "The timeout must be above 0 and at most %d seconds.".formatted(MAX_SYNC_SECONDS));
    }
    Duration deadline = Duration.ofMillis((long) Math.ceil(seconds * 1000));
    call.future(
        () -> swarm.awaitSync(deadline).thenRun(() -> Bodies.answer(call, Map.of("synced", true))));
  }

  private static void decide(Context call, Function<String, CompletableFuture<Member>> decision)
      throws IOException {
    String node = Bodies.readJson(call, Json.as(Choice.class)).node();
    if (node == null || node.isBlank()) {
      throw ErrorCode.BAD_REQUEST.because(
          "Name the node, or give its id. \"tidepool status\" lists them.");
    }
    try {
      CompletableFuture<Member> stored = decision.apply(node);
      call.future(() -> stored.thenAccept(member -> Bodies.answer(call, SwarmJson.of(member))));
    } catch (IllegalArgumentException e) {
      throw ErrorCode.BAD_REQUEST.because(String.valueOf(e.getMessage()));
    }
  }
}
