package dev.tidepool.node.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SocketTest {
  private static TestNode node;

  @BeforeAll
  static void start(@TempDir Path data) {
    node = new TestNode(data);
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void aBadTokenOrAForeignPageGetsAnErrorInsteadOfTheUpgrade() {
    var plain = TestNode.HTTP.newWebSocketBuilder();
    assertThat(refusal("", plain)).contains("401", "ERR_MISSING_TOKEN_PARAM");
    assertThat(refusal("x" + node.token, plain)).contains("401", "ERR_TOKEN_EXPIRED");
    var page = TestNode.HTTP.newWebSocketBuilder().header("Origin", "http://other.example");
    assertThat(refusal(node.token, page)).contains("403", "ERR_FORBIDDEN");
    new TestSocket(node, "access_token=" + node.token, plain).abort();
  }

  @Test
  void publishesThatNobodyAwaitsAreStoredInOrder() throws InterruptedException {
    var socket = new TestSocket(node);
    int count = 2_000;
    for (int id = 0; id < count; id++) socket.ask(id, "publish", TestNode.batch("\"a\"", "1"));
    var offsets = new TreeMap<Integer, Long>();
    for (int completed = 0; completed < count; ) {
      JsonNode frame = socket.next();
      if (frame.get("type").asText().equals("complete")) completed++;
      else
        offsets.put(frame.get("requestId").asInt(), frame.at("/payload/0/data/0/offset").asLong());
    }
    assertThat(List.copyOf(offsets.values())).hasSize(count).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void aFailedRequestLeavesTheSocketRunning() throws InterruptedException {
    var socket = new TestSocket(node);
    socket.ask(1, "nothing", "null");
    assertThat(socket.next().get("kind").toString())
        .isEqualTo("{\"type\":\"unknownEndpoint\",\"endpoint\":\"nothing\"}");
    socket.ask(2, "publish", TestNode.batch("", "[".repeat(5_000)));
    assertThat(socket.next().at("/kind/type").asText()).isEqualTo("badRequest");
    socket.ask(3, "publish", " ".repeat(Bodies.MAX_BYTES) + "{}");
    assertThat(socket.next().toString()).contains("serviceError", "over the limit");
    socket.send(
        "{\"payload\":{\"data\":[]},\"serviceId\":\"publish\",\"requestId\":4,\"type\":\"request\"}");
    assertThat(socket.next().get("payload").toString()).isEqualTo("[{\"data\":[]}]");
    assertThat(socket.nextType()).isEqualTo("complete");
  }

  @Test
  void aPingAndAGoodbyeAreAnswered() throws InterruptedException {
    var socket = new TestSocket(node);
    socket.ping();
    assertThat(socket.nextType()).isEqualTo("pong to there?");
    socket.ask(1, "offsets", "null");
    assertThat(List.of(socket.nextType(), socket.nextType())).containsExactly("next", "complete");
    socket.sayGoodbye();
    assertThat(socket.nextType()).isEqualTo("closed");
  }

  @Test
  void whatIsNoMessageDropsTheConnection() throws InterruptedException {
    var socket = new TestSocket(node);
    socket.send("hello");
    assertThat(socket.nextType()).isEqualTo("dropped");
  }

  private static String refusal(String query, WebSocket.Builder builder) {
    Throwable thrown = catchThrowable(() -> new TestSocket(node, query, builder));
    HttpResponse<?> response = ((WebSocketHandshakeException) thrown.getCause()).getResponse();
    return response.statusCode() + " " + response.body();
  }
}
