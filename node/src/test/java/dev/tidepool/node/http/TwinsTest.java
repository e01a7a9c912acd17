package dev.tidepool.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TwinsTest {
  private static final String MACHINED =
      "{\"type\":\"machined\",\"machine\":\"m1\",\"result\":\"good\"}";
  private static final String PACKAGED = "{\"type\":\"packaged\",\"packager\":\"p\"}";
  private static TestNode node;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    node = new TestNode(folder.resolve("data"), "--name", "press", "--twins", usersJar(folder));
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void aTwinShowsItsPresentAndItsPast() {
    long machinedAt = publish("1", MACHINED).json().at("/data/0/lamport").asLong();
    publish("1", PACKAGED);
    assertThat(node.get("/twins/workpiece/1").json())
        .isEqualTo(
            TestNode.parse(
                """
                {"state":{"type":"packaged","machine":"m1","packager":"p"},
                 "events":2,"skipped":0,"timeTravels":0,"settled":true,
                 "settledState":{"type":"packaged","machine":"m1","packager":"p"},"host":"press"}"""));
    assertThat(node.get("/twins/workpiece/1?at=" + machinedAt).body())
        .contains("\"machined\"", "\"events\":1");
    assertThat(node.get("/twins/workpiece/1?at=" + (machinedAt - 1)).body())
        .contains("\"fresh\"", "\"events\":0");
    assertThat(node.get("/twins/workpiece/1?at=noon").refusal()).isEqualTo("400 ERR_BAD_REQUEST");
    assertThat(node.get("/twins/workpeace/1").body()).contains("ERR_NOT_FOUND", "workpiece");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a/b", "a b+c", "100%", "..", "é?#;😀", "%2F"})
  void anIdMayHoldAnyCharacter(String id) {
    publish(id, MACHINED);
    String escaped = URLEncoder.encode(id, UTF_8).replace("+", "%20").replace(".", "%2E");
    assertThat(node.get("/twins/workpiece/" + escaped).body()).contains("\"events\":1");
  }

  @Test
  void aWatchFollowsTheTwinAndSkipsAreExplained() {
    Iterator<JsonNode> states = node.stream("GET", "/twins/workpiece/2?watch=true", "");
    assertThat(states.next().at("/state/type").asText()).isEqualTo("fresh");
    publish("2", "{\"type\":\"painted\"}");
    publish("2", MACHINED);
    JsonNode machined = states.next();
    assertThat(machined.at("/state/type").asText()).isEqualTo("machined");
    assertThat(machined.at("/recentSkips/0/reason").asText()).contains("painted");
  }

  @Test
  void aUsersFishRunsAndSaysWhyItFailed() {
    assertThat(node.get("/twins").json().findValuesAsText("name"))
        .containsExactly("case", "machine", "robot", "share", "workpiece");
    node.publish("\"share\",\"share:x\"", "4");
    Iterator<JsonNode> states = node.stream("GET", "/twins/share/x?watch=true", "");
    assertThat(states.next().get("state").asInt()).isEqualTo(25);
    node.publish("\"share\",\"share:x\"", "0");
    assertThat(states.next().get("message").asText()).contains("by zero");
    assertThat(node.get("/twins/share/x").body()).contains("ERR_TWIN_FAILED", "by zero");
  }

  private static TestNode.Answer publish(String id, String event) {
    return node.publish("\"workpiece\",\"workpiece:" + id + "\"", event);
  }

  private static String usersJar(Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Share.java"),
            """
            import dev.tidepool.*;
            public class Share implements Fish<Integer, Integer> {
              public FishType type() { return FishType.of("share", 1); }
              public Where<Integer> where(String id) { return Tag.of("share", Integer.class).withId(id); }
              public Integer initialState(String id) { return 100; }
              public Integer onEvent(Integer all, Integer by, Metadata meta) { return all / by; }
            }""");
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
        .isZero();
    Path file = folder.resolve("share.jar");
    try (var jar = new JarOutputStream(Files.newOutputStream(file))) {
      jar.putNextEntry(new JarEntry("Share.class"));
      Files.copy(folder.resolve("Share.class"), jar);
      jar.putNextEntry(new JarEntry("META-INF/services/dev.tidepool.Fish"));
      jar.write("Share\n".getBytes(UTF_8));
    }
    return file.toString();
  }
}
