package dev.tidepool.node.swarm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.Run;
import dev.tidepool.node.Shell;
import dev.tidepool.node.http.TestNode;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nodes in this process, as an operator sees them. */
class SwarmTest {
  private static final String TAGS = "\"workpiece\",\"workpiece:7\"";
  private static final String MACHINED =
      "{\"type\":\"machined\",\"machine\":\"m1\",\"result\":\"good\"}";

  @TempDir Path home;
  private String key;

  @BeforeEach
  void makeKey() {
    key = home.resolve("swarm.key").toString();
    Run.tidepool("keygen", key);
  }

  @Test
  void anExpectedNodeHoldsTheHorizonBackUntilItIsRetired() {
    try (Shell office = hub("--expect", "robot");
        Shell press = device("press", office)) {
      press.node.publish(TAGS, MACHINED);
      assertThat(press.ok("sync")).isEqualToIgnoringNewLines("In sync.");
      Iterator<JsonNode> watch = office.node.stream("GET", "/twins/workpiece/7?watch=true", "");
      JsonNode early = watch.next();
      assertThat(early.at("/state/type").asText()).isEqualTo("machined");
      assertThat(early.at("/settledState/type").asText()).isEqualTo("fresh");
      assertThat(early.get("settled").asBoolean()).isFalse();
      await()
          .untilAsserted(
              () ->
                  assertThat(office.ok("status"))
                      .contains("held back by robot\n", "robot has not joined yet")
                      .containsPattern("press +\\S{8} +writer +linked +0"));
      assertThat(office.node.get("/node/info").json().at("/swarmState/peersStatus"))
          .hasToString("{\"%s\":\"LowLatency\"}".formatted(press.node.get("/node/id").body()));
      assertThat(office.node.page("/metrics").body())
          .contains(
              "tidepool_node_holds_back{id=\"\",node=\"robot\"} 1.0",
              "tidepool_events 1.0",
              "tidepool_received_events_total 1.0");

      assertThat(press.ok("retire", "robot")).startsWith("robot is retired");

      JsonNode late = watch.next();
      assertThat(late.get("settled").asBoolean()).isTrue();
      assertThat(late.get("settledState")).isEqualTo(early.get("state"));
      assertThat(office.ok("status")).contains("No problems.");
      assertThat(office.node.page("/metrics").body()).doesNotContain("robot\"}");
      assertThat(TestNode.parse(office.ok("reinstate", "robot", "--json")).get("role").asText())
          .isEqualTo("expected");
    }
  }

  @Test
  void aReadOnlyNodeRefusesToPublishAndItsSkipsShowOnOtherNodes() {
    try (Shell office = hub();
        Shell screen = device("screen", office, "--read-only")) {
      assertThat(screen.node.publish(TAGS, MACHINED).refusal()).isEqualTo("403 ERR_FORBIDDEN");
      office.node.publish(TAGS, "{\"type\":\"painted\"}");
      screen.ok("sync");
      assertThat(screen.ok("twin", "workpiece", "7")).contains("\"skipped\":1");

      await()
          .untilAsserted(
              () ->
                  assertThat(office.ok("status"))
                      .contains("read-only", "\"workpiece\" could not read 1 event on screen"));
    }
  }

  @Test
  void aNodeThatIsCutOffIsHealthyAndSaysWhyItCannotSync() {
    try (Shell office = hub()) {
      assertThat(office.node.page("/health").body()).isEqualTo("{\"status\":\"ok\"}");
      assertThat(office.node.post("/swarm/sync", "{\"timeoutSeconds\":0.05}").refusal())
          .isEqualTo("504 ERR_TIMEOUT");
      assertThat(office.run("sync", "--timeout", "0.05").err()).contains("link");
      assertThat(office.run("sync", "--timeout", "0").status()).isEqualTo(2);
      assertThat(office.run("retire", "nobody").status()).isEqualTo(2);
      assertThat(office.node.post("/swarm/retire", "{}").refusal())
          .isEqualTo("400 ERR_BAD_REQUEST");
      assertThat(TestNode.parse(office.ok("status", "--json")).at("/swarm/nodes/0/name").asText())
          .isEqualTo("office");
    }
  }

  @Test
  void whereAppsNeedSecretsSoDoMetricsAndTheRosterNeedsAnOperators() {
    Path data = home.resolve("data");
    try (var node = new TestNode(data, "--require-secrets", "--name", "a\"} 1\\\u202e")) {
      String secret =
          Run.tidepool("secret", "issue", TestNode.APP, "--data", data.toString()).out().strip();
      node.running.node().problems().set("clock", "The clock is wrong.");

      assertThat(node.page("/health").body()).isEqualTo("{\"status\":\"warning\"}");
      assertThat(node.page("/metrics").response().headers().firstValue("WWW-Authenticate"))
          .contains("Basic realm=\"tidepool\"");
      for (String wrong : List.of(basic(TestNode.APP + ":guess"), basic("no colon"), "Basic !")) {
        assertThat(node.page("/metrics", "Authorization", wrong).status()).isEqualTo(401);
      }
      assertThat(node.page("/metrics", "Authorization", basic(TestNode.APP + ":" + secret)).body())
          .contains("node=\"a\\\"} 1\\\\\\\\u202e\"} 1.0", "jvm_memory_used_bytes");
      node.logIn(TestNode.APP, secret);
      assertThat(node.post("/swarm/retire", "{\"node\":\"a\"}").refusal())
          .isEqualTo("403 ERR_FORBIDDEN");
    }
  }

  private static String basic(String credentials) {
    return "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
  }

  private Shell hub(String... flags) {
    return member("office", "--listen=127.0.0.1:0", flags);
  }

  private Shell device(String name, Shell hub, String... flags) {
    return member(name, "--peer=" + hub.node.running.swarmAddress().orElseThrow(), flags);
  }

  private Shell member(String name, String link, String... flags) {
    return new Shell(
        home.resolve(name),
        Stream.concat(Stream.of("--name", name, "--key", key, link), Stream.of(flags))
            .toArray(String[]::new));
  }
}
