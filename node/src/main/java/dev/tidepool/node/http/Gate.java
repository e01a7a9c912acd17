package dev.tidepool.node.http;

import dev.tidepool.node.cli.Text;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.Locale;
import java.util.Set;

/**
 * Keeps web pages out. The Origin check stops a page that calls the node by its address, and the
 * Host check one whose own name has been pointed at the node.
 */
final class Gate {
  private static final Set<String> LOOPBACK_NAMES = Set.of("localhost", "127.0.0.1", "[::1]");

  private final HttpSettings settings;

  Gate(HttpSettings settings) {
    this.settings = settings;
  }

  void check(Context call) {
    String host = call.req().getServerName().toLowerCase(Locale.ROOT);
    if (!isOwnName(host) && !host.equals(call.req().getLocalAddr())) {
      throw ErrorCode.FORBIDDEN.because(
          "This node does not go by the name %s. Use its address, or add the name to its setting allowed-hosts."
              .formatted(Text.quoted(host)));
    }
    String origin = call.header("Origin");
    if (origin == null) return;
    if (!settings.origins().contains(origin)) {
      throw ErrorCode.FORBIDDEN.because(
          "Pages from %s may not call this node. Add that origin to its setting allowed-origins."
              .formatted(Text.quoted(origin)));
    }
    call.header("Access-Control-Allow-Origin", origin).header("Vary", "Origin");
    if (call.method().equals(HandlerType.OPTIONS)) {
      call.header("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE")
          .header("Access-Control-Allow-Headers", "authorization, content-type, accept")
          .header("Access-Control-Max-Age", "600")
          .status(204)
          .skipRemainingHandlers();
    }
  }

  private boolean isOwnName(String host) {
    return LOOPBACK_NAMES.contains(host)
        || host.equalsIgnoreCase(settings.address().host())
        || settings.hosts().contains(host)
        || (settings.tls() != null && settings.tls().names(host));
  }
}
