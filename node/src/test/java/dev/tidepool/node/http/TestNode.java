package dev.tidepool.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidepool.node.serve.RunningNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** A node in this process on a free loopback port, and a plain client for it. */
public final class TestNode implements AutoCloseable {
  public static final String APP = "com.example.test";
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  public record Answer(int status, String body, HttpResponse<String> response) {
    public JsonNode json() {
      return parse(body);
    }

    public List<JsonNode> lines() {
      return body.lines().map(TestNode::parse).toList();
    }

    /** Such as "404 ERR_NOT_FOUND". */
    public String refusal() {
      return status + " " + json().path("code").asText();
    }
  }

  public final RunningNode running;
  public String token;

  public TestNode(Path data, String... flags) {
    running =
        RunningNode.start(
            Stream.concat(
                    Stream.of("--data", data.toString(), "--http", "127.0.0.1:0"), Stream.of(flags))
                .toArray(String[]::new));
    if (!List.of(flags).contains("--require-secrets")) logIn(APP, "");
  }

  public static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Later calls use the token, if there is one. */
  public Answer logIn(String appId, String secret) {
    Answer answer = post("/auth", manifest(appId, secret));
    if (answer.status() == 200) token = answer.json().get("token").asText();
    return answer;
  }

  static String manifest(String appId, String secret) {
    return "{\"appId\":\"%s\",\"displayName\":\"Test\",\"version\":\"1\",\"signature\":\"%s\"}"
        .formatted(appId, secret);
  }

  public Answer publish(String tags, String payload) {
    return post("/events/publish", batch(tags, payload));
  }

  static String batch(String tags, String payload) {
    return "{\"data\":[{\"tags\":[%s],\"payload\":%s}]}".formatted(tags, payload);
  }

  public Answer get(String path, String... headers) {
    return call("GET", path, "", headers);
  }

  public Answer post(String path, String body, String... headers) {
    return call("POST", path, body, headers);
  }

  public Answer call(String method, String path, String body, String... headers) {
    return send(request(method, path, body, headers));
  }

  /** A page outside the prefix, asked for without a token. */
  public Answer page(String path, String... headers) {
    var request = HttpRequest.newBuilder(running.api().uri().resolve(path));
    return send((headers.length == 0 ? request : request.headers(headers)).build());
  }

  private static Answer send(HttpRequest request) {
    var response = HTTP.sendAsync(request, BodyHandlers.ofString()).join();
    return new Answer(response.statusCode(), response.body(), response);
  }

  /** The items of an answer that may never end. */
  public Iterator<JsonNode> stream(String method, String path, String body) {
    var response = HTTP.sendAsync(request(method, path, body), BodyHandlers.ofLines()).join();
    assertThat(response.statusCode()).isEqualTo(200);
    return response.body().filter(line -> !line.isEmpty()).map(TestNode::parse).iterator();
  }

  /** Sends a request by hand, and leaves it to the test to read or to hang up. */
  Socket dial(String host, String methodAndPath, String body) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), running.api().address().port());
    String request =
        "%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s";
    socket
        .getOutputStream()
        .write(request.formatted(methodAndPath, host, token, body.length(), body).getBytes(UTF_8));
    return socket;
  }

  URI uri(String path) {
    return URI.create(running.api().uri() + "/api/v2" + path);
  }

  private HttpRequest request(String method, String path, String body, String... headers) {
    var request = HttpRequest.newBuilder(uri(path)).method(method, BodyPublishers.ofString(body));
    if (token != null) request.header("Authorization", "Bearer " + token);
    if (!body.isEmpty()) request.header("Content-Type", "application/json");
    for (int i = 0; i < headers.length; i += 2) request.setHeader(headers[i], headers[i + 1]);
    return request.build();
  }

  @Override
  public void close() {
    running.close();
  }
}
