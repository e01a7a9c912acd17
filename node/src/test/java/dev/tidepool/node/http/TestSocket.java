package dev.tidepool.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;

/** A bare WebSocket client. Its end shows as a frame of the type "closed" or "dropped". */
final class TestSocket implements WebSocket.Listener {
  private static final int NO_HANDSHAKE = 1006;

  private final BlockingQueue<JsonNode> frames = new LinkedBlockingQueue<>();
  private final StringBuilder parts = new StringBuilder();
  private final WebSocket socket;

  TestSocket(TestNode node) {
    this(node, node.token, TestNode.HTTP.newWebSocketBuilder());
  }

  TestSocket(TestNode node, String query, WebSocket.Builder builder) {
    String url = node.uri("/events?" + query).toString().replaceFirst("http", "ws");
    socket = builder.buildAsync(URI.create(url), this).join();
  }

  /** In parts, because Java 17's client garbles a message of 32 MiB that it is given whole. */
  void send(String text) {
    for (int start = 0, end; start < text.length(); start = end) {
      end = Math.min(text.length(), start + (1 << 20));
      socket.sendText(text.substring(start, end), end == text.length()).join();
    }
  }

  void ask(int id, String service, String payload) {
    send(
        "{\"type\":\"request\",\"requestId\":%d,\"serviceId\":\"%s\",\"payload\":%s}"
            .formatted(id, service, payload));
  }

  JsonNode next() throws InterruptedException {
    return frames.take();
  }

  String nextType() throws InterruptedException {
    return next().get("type").asText();
  }

  List<JsonNode> unread() {
    return List.copyOf(frames);
  }

  void ping() {
    socket.sendPing(UTF_8.encode("there?")).join();
  }

  void sayGoodbye() {
    socket.sendClose(WebSocket.NORMAL_CLOSURE, "").join();
  }

  @Override
  public CompletionStage<?> onPong(WebSocket from, ByteBuffer message) {
    frames.add(Json.object().put("type", "pong to " + UTF_8.decode(message)));
    from.request(1);
    return null;
  }

  void abort() {
    socket.abort();
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
    parts.append(part);
    if (last) {
      frames.add(TestNode.parse(parts.toString()));
      parts.setLength(0);
    }
    from.request(1);
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
    frames.add(Json.object().put("type", status == NO_HANDSHAKE ? "dropped" : "closed"));
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable error) {
    frames.add(Json.object().put("type", "dropped"));
  }
}
