package dev.tidepool.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.runtime.aeron.HostPort;
import dev.tidepool.runtime.aql.value.JsonBytes;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamingTest {
  private static final String SUBSCRIPTION = "{\"query\":\"FROM 'a'\"}";
  @TempDir Path data;

  @Test
  void aPayloadComesBackEqual() {
    String payloads =
        """
        null
        9
        9.0
        -0.0
        0.30000000000000004
        0.1234567890123456789012345
        1E+400
        18446744073709551615
        -123456789012345678901234567890
        "größer 🌊 \\u0000\\n"
        {"":[{},[],null],"b":true}
        """;
    try (var node = new TestNode(data)) {
      payloads.lines().forEach(payload -> node.publish("\"a\"", payload));
      List<String> lines =
          node.post("/events/query", SUBSCRIPTION, "Accept", "application/json")
              .body()
              .lines()
              .toList();
      assertThat(lines.subList(0, lines.size() - 1))
          .allMatch(line -> line.contains(TestNode.APP))
          .map(
              line ->
                  line.replaceFirst(".*\"payload\":(.*)}", "$1").replace("\\uD83C\\uDF0A", "🌊"))
          .containsExactlyElementsOf(payloads.lines().toList());
    }
  }

  @Test
  void aRequestIsCheckedBeforeItsStatusIsSent() {
    try (var node = new TestNode(data)) {
      for (String body :
          List.of(
              "{}",
              "{'query':'FROM &'}",
              "{'query':'FROM allEvents','order':'up'}",
              "{'query':'FROM allEvents','lowerBound':{'s':null}}",
              "{'query':'FROM allEvents','lowerBound':{'s':1.5}}",
              "{'query':'FROM allEvents','upperBound':{'s':0}}")) {
        assertThat(node.post("/events/query", body.replace('\'', '"')).refusal())
            .as(body)
            .isEqualTo("400 ERR_BAD_REQUEST");
      }
      assertThat(node.running.api().openStreams()).isZero();
    }
  }

  @Test
  void aQueryThatAServiceCannotRunIsRefusedOnBothTransports() throws InterruptedException {
    String body = "{\"query\":\"FEATURES(aggregate) FROM 'a' AGGREGATE SUM(_)\"}";
    try (var node = new TestNode(data)) {
      assertThat(node.post("/events/subscribe_monotonic", body).refusal())
          .isEqualTo("418 ERR_UNSUPPORTED_FEATURE");
      var socket = new TestSocket(node);
      socket.ask(1, "subscribe_monotonic", body);
      assertThat(socket.next().toString()).contains("serviceError", "Run it as a query");
      socket.ask(2, "query", "{\"query\":\"FROM &\"}");
      assertThat(socket.next().toString()).contains("serviceError", "line 1, column 6");
      socket.ask(3, "query", "{\"query\":7}");
      assertThat(socket.next().toString()).contains("badRequest", "wrong type");
    }
  }

  @Test
  void q2AStalledReaderHoldsOnlyItsOwnQueryAndMissesNothing() throws IOException {
    try (var node = new TestNode(data)) {
      String large = "\"" + "x".repeat(1_000_000) + "\"";
      for (int i = 0; i < 30; i++) node.publish("\"a\"", large);
      try (Socket stalled = node.dial("localhost", "POST /api/v2/events/query", SUBSCRIPTION)) {
        await().until(() -> stalled.getInputStream().available() > 0);
        assertThat(node.post("/events/query", SUBSCRIPTION).lines()).hasSize(31);
        await().until(() -> node.running.api().openStreams() == 1);
        String all = new String(stalled.getInputStream().readAllBytes(), UTF_8);
        assertThat(all.split("\"type\":\"event\"", -1)).hasSize(31);
      }
    }
  }

  @Test
  void q2HangingUpStopsWorkThatYieldsNothing() throws Exception {
    var asked = new AtomicLong();
    var cancelled = new CountDownLatch(1);
    var endless =
        new Source() {
          @Override
          public Next writeNext(JsonBytes json) {
            asked.incrementAndGet();
            return Next.BUSY;
          }

          @Override
          public void cancel() {
            cancelled.countDown();
          }
        };
    var tokens = new Tokens(null, System::nanoTime);
    InetAddress loopback = InetAddress.getLoopbackAddress();
    var settings =
        new HttpSettings(new HostPort("127.0.0.1", 0), loopback, null, Set.of(), Set.of(), 1);
    Routes.Group group =
        routes ->
            routes.forAnyone(
                HandlerType.GET,
                "/endless",
                call ->
                    routes.streams().answer(call, new Caller("a", false, ""), wakeUp -> endless));
    try (var api = new HttpApi(settings, tokens, List.of(group))) {
      try (var socket = new Socket(loopback, api.address().port())) {
        socket
            .getOutputStream()
            .write("GET /api/v2/endless HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
        await().until(() -> asked.get() > 1_000 && socket.getInputStream().available() > 0);
        socket.getInputStream().skipNBytes(socket.getInputStream().available());
        assertThat(cancelled.getCount()).isOne();
      }
      cancelled.await();
      await().until(() -> api.openStreams() == 0);
    }
  }

  @Test
  void subscriptionsTakeNoThreadEachAndAreLimited() throws Exception {
    int count = 300;
    try (var node = new TestNode(data, "--max-subscriptions", String.valueOf(count + 2))) {
      var socket = new TestSocket(node);
      Socket plain = node.dial("localhost", "POST /api/v2/events/subscribe", SUBSCRIPTION);
      await().until(() -> node.running.api().openStreams() == 2);
      int threadsBefore = ManagementFactory.getThreadMXBean().getThreadCount();
      for (int id = 0; id < count; id++) socket.ask(id, "subscribe", SUBSCRIPTION);
      for (int id = 0; id < count; id++) assertThat(socket.nextType()).isEqualTo("next");
      assertThat(ManagementFactory.getThreadMXBean().getThreadCount() - threadsBefore)
          .isLessThan(count / 2);

      var refused = node.post("/events/subscribe", SUBSCRIPTION);
      assertThat(refused.refusal()).isEqualTo("503 ERR_SERVICE_OVERLOADED");
      assertThat(refused.body()).contains("max-subscriptions");
      node.publish("\"a\"", "7");
      for (int id = 0; id < count; id++) {
        assertThat(socket.next().at("/payload/0/payload").asInt()).isEqualTo(7);
      }

      plain.close();
      socket.abort();
      await().until(() -> node.running.api().openStreams() == 0);
    }
  }

  @Test
  void aReusedIdReplacesItsRequest() throws InterruptedException {
    try (var node = new TestNode(data)) {
      var socket = new TestSocket(node);
      socket.ask(1, "subscribe", SUBSCRIPTION);
      socket.next();
      socket.ask(1, "subscribe", "{\"query\":\"FROM 'b'\"}");
      socket.next();
      node.publish("\"a\"", "1");
      node.publish("\"b\"", "2");
      assertThat(socket.next().at("/payload/0/payload").asInt()).isEqualTo(2);
      assertThat(node.running.api().openStreams()).isEqualTo(2);
    }
  }

  @Test
  void aStoppingNodeFailsWhatIsOpen() throws InterruptedException {
    TestSocket socket;
    Iterator<JsonNode> lines;
    try (var node = new TestNode(data)) {
      socket = new TestSocket(node);
      socket.ask(1, "subscribe", SUBSCRIPTION);
      socket.next();
      lines = node.stream("POST", "/events/subscribe", SUBSCRIPTION);
      lines.next();
    }
    assertThat(socket.next().toString()).contains("\"error\"", "serviceError");
    // Java's client can miss an end that comes right behind a message, but its writes then fail.
    await().until(() -> catchThrowable(() -> socket.ask(2, "offsets", "null")) != null);
    assertThat(socket.unread()).noneMatch(frame -> frame.toString().contains("closed"));
    assertThat(lines.next().toString()).contains("\"error\"", "stopping");
  }
}
