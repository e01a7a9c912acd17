package dev.tidepool.node.http;

import static java.util.Objects.requireNonNullElse;

import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.eclipse.jetty.websocket.api.Session;

/**
 * Where a {@link Group} adds its routes, each with who may call it. Paths leave out the prefix. A
 * handler refuses by throwing {@link ErrorCode#because}. Describe each route in {@code
 * openapi.yaml}.
 */
public final class Routes {
  public static final String PREFIX = "/api/v2";
  private static final String CALLER = Caller.class.getName();

  /** Some routes that belong together. */
  public interface Group {
    void addTo(Routes routes);
  }

  public interface Action {
    void handle(Context call, Caller caller) throws Exception;
  }

  private final JavalinConfig server;
  private final Gate gate;
  private final Tokens tokens;
  private final Streams streams;
  private final List<String> added = new ArrayList<>();

  Routes(JavalinConfig server, Gate gate, Tokens tokens, Streams streams) {
    this.server = server;
    this.gate = gate;
    this.tokens = tokens;
    this.streams = streams;
  }

  public void forAnyone(HandlerType method, String path, Handler handler) {
    added.add(method.name() + " " + path);
    server.routes.addHttpHandler(method, PREFIX + path, handler);
  }

  public void forApps(HandlerType method, String path, Action action) {
    forAnyone(method, path, call -> action.handle(call, tokens.holderOf(bearerToken(call))));
  }

  public void forOperators(HandlerType method, String path, Action action) {
    forApps(
        method,
        path,
        (call, caller) -> {
          if (!caller.operator()) {
            throw ErrorCode.FORBIDDEN.because(
                "Only an operator may do this. Use a secret from \"tidepool secret issue --operator\".");
          }
          action.handle(call, caller);
        });
  }

  /** A page outside the prefix, at this very path. */
  public void atRoot(String path, Handler handler) {
    server.routes.addHttpHandler(HandlerType.GET, path, handler);
  }

  /** A WebSocket for apps, who give their token in the URL. */
  public void socket(String path, Function<Caller, Session.Listener> listener) {
    added.add("GET " + path);
    server.routes.wsBeforeUpgrade(
        PREFIX + path,
        call -> {
          gate.check(call);
          call.req().setAttribute(CALLER, tokens.holderOf(urlToken(call)));
          streams.checkRoom();
        });
    // Javalin's own listener can neither hold a sender back nor outlive a message that is too long.
    server.routes.ws(PREFIX + path, unused -> {});
    server.jetty.modifyWebSocketServletFactory(
        sockets -> {
          sockets.setIdleTimeout(Duration.ZERO);
          sockets.setInputBufferSize(Pump.BATCH_BYTES);
          sockets.addMapping(
              "^" + PREFIX + path + "/?$",
              (request, response) -> {
                response.setExtensions(List.of());
                return listener.apply(
                    (Caller) request.getHttpServletRequest().getAttribute(CALLER));
              });
        });
  }

  public Tokens tokens() {
    return tokens;
  }

  public Streams streams() {
    return streams;
  }

  List<String> added() {
    return List.copyOf(added);
  }

  private static String bearerToken(Context call) {
    String header = call.header("Authorization");
    if (header == null) {
      throw ErrorCode.MISSING_AUTH_HEADER.because(
          "Send the header \"Authorization: Bearer TOKEN\", with a token from POST /api/v2/auth.");
    }
    String[] parts = header.split(" +", 2);
    if (!parts[0].equalsIgnoreCase("Bearer")) {
      throw ErrorCode.UNSUPPORTED_AUTH_TYPE.because(
          "The Authorization header must have the form \"Bearer TOKEN\".");
    }
    return parts.length == 2 ? parts[1] : "";
  }

  private static String urlToken(Context call) {
    String query = call.queryString();
    if (query == null || query.isEmpty()) {
      throw ErrorCode.MISSING_TOKEN_PARAM.because("Open the socket as /api/v2/events?TOKEN.");
    }
    return requireNonNullElse(call.queryParam("access_token"), query);
  }
}
