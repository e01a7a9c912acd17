package dev.tidepool.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.tidepool.Pond;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalsTest {
  private static final String PAGE = "http://localhost:3000";
  private static TestNode node;

  @BeforeAll
  static void start(@TempDir Path data) {
    node = new TestNode(data, "--allow-origin", PAGE + "/", "--allow-host", "Press.Example");
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void theDescriptionNamesExactlyTheRoutesAndHasNoLooseReference() throws IOException {
    JsonNode description = new YAMLMapper().readTree(node.get("/openapi.yaml").body());
    var described = new ArrayList<String>();
    for (var path : description.get("paths").properties()) {
      if (path.getValue().has("servers")) continue;
      path.getValue()
          .fieldNames()
          .forEachRemaining(
              key -> described.add(key.toUpperCase(Locale.ROOT) + " " + path.getKey()));
    }
    described.removeIf(route -> route.startsWith("PARAMETERS"));
    assertThat(node.running.api().routes())
        .map(route -> route.replace('<', '{').replace('>', '}'))
        .containsExactlyInAnyOrderElementsOf(described);
    assertThat(description.findValuesAsText("$ref"))
        .noneMatch(reference -> description.at(reference.substring(1)).isMissingNode());
  }

  @Test
  void everyRouteButThreeNeedsAToken() {
    var open = new ArrayList<String>();
    for (String route : node.running.api().routes()) {
      String[] parts = route.replaceAll("[{}<>]", "").split(" ", 2);
      int status = node.call(parts[0], parts[1], "", "Authorization", "Basic eDp5").status();
      if (status != 401 && !route.equals("GET /events")) open.add(route);
    }
    assertThat(open).containsExactlyInAnyOrder("POST /auth", "GET /node/id", "GET /openapi.yaml");
  }

  @Test
  void eachMistakeHasItsCode() {
    assertThat(node.get("/nothing").refusal()).isEqualTo("404 ERR_NOT_FOUND");
    assertThat(node.get("/events/publish").refusal()).isEqualTo("405 ERR_METHOD_NOT_ALLOWED");
    assertThat(node.get("/events/offsets", "Accept", "text/html").refusal())
        .isEqualTo("406 ERR_NOT_ACCEPTABLE");
    assertThat(node.post("/events/publish", "{}", "Content-Type", "text/plain").refusal())
        .isEqualTo("415 ERR_UNSUPPORTED_MEDIA_TYPE");
    assertThat(node.get("/node/info", "Authorization", "Bearer !").refusal())
        .isEqualTo("400 ERR_TOKEN_INVALID");
    assertThat(node.get("/node/info", "Authorization", "Bearer x" + node.token).refusal())
        .isEqualTo("401 ERR_TOKEN_EXPIRED");
    assertThat(node.logIn("Com..x", "").refusal()).isEqualTo("400 ERR_MANIFEST_INVALID");
    assertThat(node.post("/auth", "{}").refusal()).isEqualTo("400 ERR_MANIFEST_INVALID");
    assertThat(node.post("/auth", "null").refusal()).isEqualTo("400 ERR_BAD_REQUEST");
    assertThat(node.post("/auth", "{\"appId\":7}").body()).contains("appId", "wrong type");
    assertThat(node.post("/auth", "{\"signature\":hunter2}").body())
        .contains("column")
        .doesNotContain("hunter2");
    assertThat(node.post("/auth", " ".repeat(70_000)).refusal())
        .isEqualTo("413 ERR_PAYLOAD_TOO_LARGE");
    assertThat(node.get("/events?" + node.token.repeat(200)).body())
        .contains("ERR_BAD_REQUEST")
        .doesNotContain(node.token);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"tags\":[\"\"],\"payload\":1}",
        "{\"tags\":[1],\"payload\":1}",
        "{\"tags\":\"a\",\"payload\":1}",
        "{\"tags\":[]}",
        "{\"tags\":[],\"payload\":\"\\ud800\"}",
        "{\"tags\":[],\"payload\":{\"\\ud800\":1}}",
        "{\"tags\":[],\"payload\":1e99999999999}",
        "{\"tags\":[],\"payload\":{\"a\":}}",
        "{\"tags\":[],\"payload\":1,\"idempotencyKey\":\"\"}",
        "null",
        "{\"tags\":[],\"payload\":1}]} {\"data\":["
      })
  void oneBadEntryRefusesTheWholeBatch(String entry) {
    String batch = "{\"data\":[{\"tags\":[\"good\"],\"payload\":1}," + entry + "]}";
    assertThat(node.post("/events/publish", batch).refusal()).isEqualTo("400 ERR_BAD_REQUEST");
    assertThat(node.get("/events/offsets").json().get("present")).isEmpty();
  }

  @Test
  void whatIsTooLargeOrTooDeepIsRefusedWithTheLimit() {
    var large = node.publish("", '"' + "x".repeat(Pond.MAX_EVENT_BYTES) + '"');
    assertThat(large.refusal()).isEqualTo("413 ERR_PAYLOAD_TOO_LARGE");
    var deep = node.publish("", "[".repeat(100_000));
    assertThat(deep.refusal()).isEqualTo("400 ERR_BAD_REQUEST");
    assertThat(deep.body()).contains("256 levels");
  }

  @Test
  void onlyConfiguredPagesMayCall() {
    for (String origin : List.of("http://other.example", "null", "http://localhost:3001")) {
      var answer = node.post("/auth", TestNode.manifest("a", ""), "Origin", origin);
      assertThat(answer.refusal()).isEqualTo("403 ERR_FORBIDDEN");
      assertThat(answer.response().headers().map())
          .doesNotContainKey("access-control-allow-origin");
    }
    var preflight = node.call("OPTIONS", "/events/publish", "", "Origin", PAGE);
    assertThat(preflight.status()).isEqualTo(204);
    assertThat(preflight.response().headers().firstValue("Access-Control-Allow-Headers"))
        .hasValue("authorization, content-type, accept");
    var refused = node.get("/nothing", "Origin", PAGE).response();
    assertThat(refused.headers().firstValue("Access-Control-Allow-Origin")).hasValue(PAGE);
  }

  @Test
  void onlyTheNodesOwnNamesAreServed() throws IOException {
    for (String host : List.of("localhost:1", "[::1]:4454", "press.example")) {
      assertThat(idAskedOf(host)).endsWith(node.running.node().nodeId());
    }
    for (String host : List.of("other.example", "localhost.other.example:4454")) {
      assertThat(idAskedOf(host)).startsWith("HTTP/1.1 403").contains("allowed-hosts");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"%zz", "%u1234", "%ff", "1?at=%zz"})
  void aBrokenEscapeIsABadRequest(String id) throws IOException {
    try (var socket = node.dial("localhost", "GET /api/v2/twins/workpiece/" + id, "")) {
      assertThat(socket.getInputStream()).asString(UTF_8).contains("ERR_BAD_REQUEST");
    }
  }

  private static String idAskedOf(String host) throws IOException {
    try (var socket = node.dial(host, "GET /api/v2/node/id", "")) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
