package dev.tidepool.node.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.node.http.Bodies;
import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Routes;
import dev.tidepool.node.http.Tokens;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.store.DiskWatch;
import io.javalin.http.Context;
import io.javalin.security.BasicAuthCredentials;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Probes and scrapers cannot log in, so these two take no token. */
public final class MonitoringRoutes implements Routes.Group {
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

  private final Node node;

  public MonitoringRoutes(Node node) {
    this.node = node;
  }

  @Override
  public void addTo(Routes routes) {
    routes.atRoot("/health", this::health);
    routes.atRoot(
        "/metrics",
        call -> {
          checkSecret(call, routes.tokens());
          call.contentType(PROMETHEUS_TEXT)
              .result(Metrics.scrape(node, routes.streams().count()).getBytes(UTF_8));
        });
  }

  /**
   * Anyone may ask, so the answer is one word. A node that is cut off is not failing: it does all
   * its work alone, and a restart would bring no peer back.
   */
  private void health(Context call) {
    List<String> conditions = node.problems().conditions();
    // A refusal lapses with its incident, since a node that counts as failing may be sent no write.
    boolean failing =
        conditions.contains(DiskWatch.FULL)
            || node.writer().refusal().filter(node.problems().incidents()::contains).isPresent();
    String status = failing ? "failing" : conditions.isEmpty() ? "ok" : "warning";
    Bodies.answer(call.status(failing ? 503 : 200), Map.of("status", status));
  }

  /** Metrics name nodes, fish and consumers, so they are for those who could read the status. */
  private static void checkSecret(Context call, Tokens tokens) {
    BasicAuthCredentials given = credentialsOf(call);
    if (tokens.admits(given.getUsername(), given.getPassword())) return;
    call.header("WWW-Authenticate", "Basic realm=\"tidepool\"");
    throw ErrorCode.APP_UNAUTHORIZED.because(
        "This node asks for secrets. Use basic authentication, with an app's id as the user and its secret as the password.");
  }

  private static BasicAuthCredentials credentialsOf(Context call) {
    var nobody = new BasicAuthCredentials("", "");
    try {
      return Objects.requireNonNullElse(call.basicAuthCredentials(), nobody);
    } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
      return nobody;
    }
  }
}
