package dev.tidepool.node.events;

import static dev.tidepool.node.Run.tidepool;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tidepool.node.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a real node is hard to bring to: answers that break off. */
class BrokenAnswerTest {
  private static final String EVENT = "{\"type\":\"event\",\"payload\":1}\n";

  private HttpServer server;
  private volatile byte[] answer;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        call -> {
          boolean login = call.getRequestURI().getPath().endsWith("/auth");
          call.sendResponseHeaders(200, 0);
          call.getResponseBody().write(login ? "{\"token\":\"t\"}".getBytes(UTF_8) : answer);
          call.close();
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{\"type\":\"event\",\"payl",
        "{\"type\":\"diagnostic\",\"severity\":\"error\",\"message\":\"no disk\"}\n"
      })
  void aShortAnswerFailsAndIsNoJsonDocument(String ending) {
    answer = (EVENT + ending).getBytes(UTF_8);

    assertThat(run("export")).returns(1, Run::status).returns(EVENT, Run::out);
    Run run = run("query", "FROM allEvents", "--json");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEqualTo("[" + EVENT.strip());
    assertThat(run.err()).containsAnyOf("ended early", "no disk");
  }

  @Test
  void aSubscriptionThatTheNodeEndsFails() {
    answer = (EVENT + "{\"type\":\"offsets\",\"offsets\":{}}\n{\"type\":\"ev").getBytes(UTF_8);
    assertThat(run("subscribe", "FROM allEvents")).returns(1, Run::status).returns(EVENT, Run::out);
  }

  @ParameterizedTest
  @ValueSource(strings = {"log.db", "../log.db"})
  void aBackupThatIsNotWholeLeavesNothing(String onlyFile, @TempDir Path home) throws IOException {
    var archive = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(archive)) {
      zip.putNextEntry(new ZipEntry(onlyFile));
      zip.write(new byte[100]);
    }
    answer = archive.toByteArray();

    Run run = run("backup", home.resolve("copy").toString());
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("nothing of it was kept");
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void withoutANodeItSaysHowToStartOne() {
    server.stop(0);
    Run run = run("status");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).hasLineCount(1).contains("No node answers", "tidepool node --data");
  }

  private Run run(String... args) {
    String node = "--node=127.0.0.1:" + server.getAddress().getPort();
    return tidepool(Stream.concat(Stream.of(args), Stream.of(node)).toArray(String[]::new));
  }
}
