package dev.tidepool.node.http;

import dev.tidepool.runtime.aeron.HostPort;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http.UriCompliance.Violation;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** The running server. */
public final class HttpApi implements AutoCloseable {
  private final HttpSettings settings;
  private final Streams streams;
  private final Javalin server;
  private final List<String> routes = new ArrayList<>();

  /**
   * Serves at once.
   *
   * @throws UncheckedIOException if the address cannot be listened on
   */
  public HttpApi(HttpSettings settings, Tokens tokens, List<Routes.Group> groups) {
    this.settings = settings;
    streams = new Streams(tokens, settings.maxSubscriptions());
    try {
      server = Javalin.create(config -> configure(config, tokens, groups)).start();
    } catch (JavalinException e) {
      streams.close();
      if (e.getCause() instanceof IOException cause) throw new UncheckedIOException(cause);
      throw e;
    }
  }

  /** With the port that the system chose for port 0. */
  public HostPort address() {
    return new HostPort(settings.address().host(), server.port());
  }

  public URI uri() {
    return URI.create((settings.tls() == null ? "http://" : "https://") + address());
  }

  /** Each as its method and path, such as {@code GET /node/id}. */
  public List<String> routes() {
    return List.copyOf(routes);
  }

  public int openStreams() {
    return streams.count();
  }

  /** Tells each open request that the node is stopping, so that none seems to have succeeded. */
  @Override
  public void close() {
    streams.close();
    server.stop();
  }

  private void configure(JavalinConfig config, Tokens tokens, List<Routes.Group> groups) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.jetty.addConnector(this::connector);
    config.jetty.modifyServer(jetty -> jetty.setErrorHandler(new Refusals()));
    config.jetty.modifyServletContextHandler(
        context -> context.getServletHandler().setDecodeAmbiguousURIs(true));
    Refusals.addTo(config.routes);
    var gate = new Gate(settings);
    config.routes.before(
        call -> {
          call.header("X-Content-Type-Options", "nosniff").header("Cache-Control", "no-store");
          gate.check(call);
          streams.checkRunning();
        });
    var table = new Routes(config, gate, tokens, streams);
    groups.forEach(group -> group.addTo(table));
    routes.addAll(table.added());
  }

  private ServerConnector connector(Server jetty, HttpConfiguration http) {
    // Paths hold apps' ids, with any character. They are routed as sent, and never name a file.
    http.setUriCompliance(
        UriCompliance.UNSAFE.without(
            "ids",
            Violation.UTF16_ENCODINGS,
            Violation.BAD_UTF8_ENCODING,
            Violation.BAD_PERCENT_ENCODING));
    Tls tls = settings.tls();
    // The gate checks host names, and says what to do about a wrong one.
    if (tls != null) http.addCustomizer(new SecureRequestCustomizer(false));
    var plain = new HttpConnectionFactory(http);
    var connector =
        tls == null
            ? new ServerConnector(jetty, plain)
            : new ServerConnector(jetty, tls.contextFactory(), plain);
    connector.setHost(settings.ip().getHostAddress());
    connector.setPort(settings.address().port());
    connector.setAcceptQueueSize(1024);
    return connector;
  }
}
