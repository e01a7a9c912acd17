package dev.tidepool.node.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Text;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.util.function.Consumer;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Calls a node's HTTP API. It uses {@link HttpURLConnection}, which starts in a fraction of the
 * time that the JDK's newer client takes.
 */
public final class NodeClient {
  private static final int CONNECT_MILLIS = 5_000;
  private static final int LOGIN_MILLIS = 15_000;
  private static final int MAX_ERROR_BYTES = 1 << 16;
  private static final String JSON = "application/json";

  static {
    // Otherwise a publish whose answer is lost is silently sent again.
    System.setProperty("sun.net.http.retryPost", "false");
  }

  private final URI base;
  private final @Nullable SSLSocketFactory tls;
  private final ObjectNode manifest;
  private @Nullable String token;

  NodeClient(URI base, @Nullable SSLSocketFactory tls, String app, @Nullable String secret)
      throws IOException {
    this.base = base;
    this.tls = tls;
    manifest =
        JsonText.object().put("appId", app).put("displayName", "tidepool").put("version", "1");
    if (secret != null) manifest.put("signature", secret);
    logIn();
  }

  public String address() {
    return base.getAuthority();
  }

  /** Text as one segment of a path. */
  public static String segment(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  public JsonNode get(String path) {
    return json(open(path, JSON, null));
  }

  public JsonNode post(String path, JsonNode body) throws IOException {
    return json(open(path, JSON, JsonText.bytes(body)));
  }

  public JsonNode postLines(String path, byte[] lines) {
    return json(open(path, "application/x-ndjson", lines));
  }

  public InputStream download(String path) {
    return open(path, JSON, null);
  }

  public Results follow(String path, Consumer<String> warnings) {
    return new Results(download(path), warnings);
  }

  /** Runs AQL on the service {@code query} or {@code subscribe}. */
  public Results run(String service, ObjectNode request, Consumer<String> warnings)
      throws IOException {
    return new Results(open("/events/" + service, JSON, JsonText.bytes(request)), warnings);
  }

  private void logIn() throws IOException {
    token = null;
    token = post("/auth", manifest).path("token").asText();
  }

  private JsonNode json(InputStream answer) {
    try (answer) {
      return JsonText.parse(answer.readAllBytes());
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private InputStream open(String path, String type, byte @Nullable [] body) {
    try {
      HttpURLConnection call = send(path, type, body);
      if (call.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED && token != null) {
        // A restart voids tokens, and a long publish may outlive its own.
        logIn();
        call = send(path, type, body);
      }
      if (call.getResponseCode() / 100 != 2) throw refusal(call);
      return call.getInputStream();
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private HttpURLConnection send(String path, String type, byte @Nullable [] body)
      throws IOException {
    var call =
        (HttpURLConnection)
            URI.create(base + "/api/v2" + path).toURL().openConnection(Proxy.NO_PROXY);
    if (tls != null && call instanceof HttpsURLConnection secure) secure.setSSLSocketFactory(tls);
    call.setConnectTimeout(CONNECT_MILLIS);
    call.setInstanceFollowRedirects(false);
    call.setRequestProperty("Accept", "*/*");
    if (token == null) call.setReadTimeout(LOGIN_MILLIS);
    else call.setRequestProperty("Authorization", "Bearer " + token);
    if (body != null) {
      call.setRequestProperty("Content-Type", type);
      call.setDoOutput(true);
      call.getOutputStream().write(body);
    }
    return call;
  }

  private RuntimeException refusal(HttpURLConnection call) throws IOException {
    int status = call.getResponseCode();
    InputStream body = call.getErrorStream();
    String message =
        body == null
            ? ""
            : JsonText.parse(body.readNBytes(MAX_ERROR_BYTES)).path("message").asText();
    if (message.isEmpty()) return notANode();
    return switch (status) {
      case 401 ->
          new BadInputException(
              Text.sentence(message)
                  + " Give the app with --app, and its secret with --secret-file or TIDEPOOL_SECRET.");
      case 400, 403, 404, 413, 418 ->
          new BadInputException(message.contains("\n") ? message : Text.sentence(message));
      case 504 -> new NodeException(Text.sentence(message));
      default -> new NodeException("The node could not do it: " + Text.sentence(message));
    };
  }

  private NodeException notANode() {
    return new NodeException(
        "What listens at %s does not answer like a node. Check --node, and give --tls if the node uses TLS."
            .formatted(address()));
  }

  private NodeException unreachable(IOException cause) {
    String problem;
    if (cause instanceof ConnectException) {
      problem =
          "No node answers at %s. Start one with \"tidepool node --data DIR\", or name yours with --node HOST:PORT.";
    } else if (cause instanceof UnknownHostException) {
      problem = "The host of %s is not known. Check --node.";
    } else if (cause instanceof SocketTimeoutException) {
      problem = "%s does not answer in time. Check --node, and that no firewall is in the way.";
    } else if (token != null) {
      problem = "The connection to %s broke. Check that the node still runs.";
    } else if (cause instanceof SSLException
        || String.valueOf(cause.getMessage()).contains("hostname")) {
      problem =
          "TLS with %s failed (%s). Check that the node uses TLS, that its certificate names that host, and give the certificate with --trust.";
    } else {
      return notANode();
    }
    return new NodeException(problem.formatted(address(), cause.getMessage()), cause);
  }
}
