package dev.tidepool.benchmarks.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidepool.benchmarks.harness.Check;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls a node's event services with the JDK's client. Answers are kept, to be checked later. */
abstract class ApiClient {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String MANIFEST =
      "{\"appId\":\"com.example.bench\",\"displayName\":\"Benchmark\",\"version\":\"1\"}";

  /** Completes with a way to parse the answer's items, once all of it has arrived. */
  abstract CompletableFuture<Supplier<Stream<JsonNode>>> call(String service, String request);

  static ApiClient overHttp(URI node) throws Exception {
    String token = logIn(node);
    return new ApiClient() {
      @Override
      CompletableFuture<Supplier<Stream<JsonNode>>> call(String service, String request) {
        return post(node, "/events/" + service, token, request)
            .thenApply(
                body ->
                    () ->
                        new String(body, UTF_8)
                            .lines()
                            .filter(line -> !line.isEmpty())
                            .map(ApiClient::parse));
      }
    };
  }

  static ApiClient overSocket(URI node) throws Exception {
    var client = new Socket();
    URI address = URI.create("ws://" + node.getAuthority() + "/api/v2/events?" + logIn(node));
    client.ready = HTTP.newWebSocketBuilder().buildAsync(address, client);
    Check.await("the socket to open", client.ready);
    return client;
  }

  private static String logIn(URI node) throws Exception {
    return JSON.readTree(Check.await("a token", post(node, "/auth", "none", MANIFEST)))
        .get("token")
        .asText();
  }

  private static CompletableFuture<byte[]> post(URI node, String path, String token, String body) {
    var request =
        HttpRequest.newBuilder(URI.create(node + "/api/v2" + path))
            .headers("Content-Type", "application/json", "Authorization", "Bearer " + token)
            .POST(HttpRequest.BodyPublishers.ofString(body));
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
        .thenApply(
            response -> {
              Check.equal("The status of " + path, response.statusCode(), 200);
              return response.body();
            });
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Socket extends ApiClient implements WebSocket.Listener {
    /** A frame that ends a request is short, and only such are parsed as they come. */
    private static final int SHORT_FRAME = 500;

    private final Map<Integer, CompletableFuture<Supplier<Stream<JsonNode>>>> calls =
        new ConcurrentHashMap<>();
    private final List<String> frames = Collections.synchronizedList(new ArrayList<>());
    private final StringBuilder frame = new StringBuilder();
    private CompletableFuture<WebSocket> ready = new CompletableFuture<>();
    private int nextId;

    @Override
    CompletableFuture<Supplier<Stream<JsonNode>>> call(String service, String request) {
      int id = nextId++;
      var answer = new CompletableFuture<Supplier<Stream<JsonNode>>>();
      calls.put(id, answer);
      String text =
          "{\"type\":\"request\",\"requestId\":"
              + id
              + ",\"serviceId\":\""
              + service
              + "\",\"payload\":"
              + request
              + "}";
      ready = ready.thenCompose(socket -> socket.sendText(text, true));
      return answer;
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
      frame.append(part);
      if (last) onFrame(frame.toString());
      if (last) frame.setLength(0);
      socket.request(1);
      return null;
    }

    private void onFrame(String text) {
      JsonNode head = text.length() < SHORT_FRAME ? parse(text) : null;
      if (head == null || head.get("type").asText().equals("next")) {
        frames.add(text);
        return;
      }
      int id = head.get("requestId").asInt();
      var answer = requireNonNull(calls.remove(id));
      if (head.get("type").asText().equals("complete")) answer.complete(() -> itemsOf(id));
      else answer.completeExceptionally(new IllegalStateException("The socket answered " + text));
    }

    private Stream<JsonNode> itemsOf(int id) {
      return List.copyOf(frames).stream()
          .map(ApiClient::parse)
          .filter(next -> next.get("requestId").asInt() == id)
          .flatMap(next -> next.get("payload").valueStream());
    }
  }
}
