package dev.tidepool.node.serve;

import static dev.tidepool.node.Run.tidepool;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidepool.node.Run;
import dev.tidepool.node.http.TestNode;
import dev.tidepool.node.processes.NodeProcess;
import dev.tidepool.runtime.security.SwarmKey;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nmae = press                  | "nmae"             | line 2
          tls { cert = a.pem }          | "tls"              | tls-cert
          name = [a, b]                 | "name"             | one value
          name { first = a }            | "name"             | not a block
          http = 4454                   | "http"             | HOST:PORT
          http = 127.0.0.1:4454         | line 2             | double quotes
          peers = ["127.0.0.1:4001"]    | "key"              | keygen
          peers = [office]              | "peers"            | HOST:PORT
          key = missing.key             | "key"              | no file
          key = node.conf               | "key"              | no swarm key
          twins = [node.conf]           | "twins"            | not a jar
          tls-cert = node.conf          | "tls-cert"         | no certificate
          tls-key = node.conf           | "tls-cert"         | both
          name = "a\\nb"               | "name"             | control characters
          expected = [press, "\\u001b"] | "expected"         | control characters
          read-only = perhaps           | "read-only"        | true or false
          require-secrets = maybe       | "require-secrets"  | true or false
          allowed-origins = ["*"]       | "allowed-origins"  | one origin
          allowed-hosts = ["press:80"]  | "allowed-hosts"    | without a port
          max-subscriptions = 0         | "max-subscriptions"| above zero
          """)
  void q4ABadSettingIsNamedAndNothingIsWritten(String line, String name, String remedy)
      throws IOException {
    Run run = tidepool("node", "--config", config(line));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err().replace("conf: 2", "line 2")).contains(name, remedy);
    assertThat(folder.resolve("data")).doesNotExist();
  }

  @Test
  void anAddressBeyondLoopbackIsRefusedWithoutTls() {
    var flags = Map.of(Setting.DATA, List.of("data"), Setting.HTTP, List.of("0.0.0.0:4454"));
    assertThatThrownBy(() -> NodeSettings.from(new GivenSettings(flags, null)))
        .hasMessageContainingAll("--http", "needs TLS");
  }

  @Test
  void q4CorrectingATakenPortIsEnoughAndAFlagBeatsTheFile() throws IOException {
    tidepool("keygen", folder.resolve("swarm.key").toString());
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (var tcp = new ServerSocket(0, 1, loopback);
        var udp = new DatagramSocket(0, loopback)) {
      String config =
          config(
              "name = press, key = swarm.key, http = \"127.0.0.1:%d\", listen = \"127.0.0.1:%d\""
                  .formatted(tcp.getLocalPort(), udp.getLocalPort()));
      String free = "127.0.0.1:0";
      assertThat(tidepool("node", "--config", config).err()).contains("\"listen\"", "line 2");
      assertThat(tidepool("node", "--config", config, "--listen", free).err()).contains("\"http\"");
      try (var node = RunningNode.start("--config", config, "--listen", free, "--http", free)) {
        assertThat(node.name()).isEqualTo("press");
        assertThat(folder.resolve("data/log.db")).exists();
      }
    }
  }

  @Test
  void keygenRotatesInTwoStepsAndOnlyInThatOrder() throws IOException {
    Path path = folder.resolve("swarm.key");
    String file = path.toString();
    assertThat(tidepool("keygen", "--rotate", file).err()).contains("Cannot change the key");
    tidepool("keygen", file);
    SwarmKey old = SwarmKey.readFrom(path);
    assertThat(tidepool("keygen", "--finish", file).err()).contains("No rotation");
    assertThat(tidepool("keygen", "--rotate", "--finish", file).status()).isEqualTo(2);

    assertThat(tidepool("keygen", "--rotate", file).status()).isZero();
    SwarmKey both = SwarmKey.readFrom(path);
    assertThat(both.reveal()).startsWith("from " + old.reveal());
    assertThat(tidepool("keygen", "--rotate", file).err()).contains("is under way");
    assertThat(tidepool("keygen", "--finish", file).status()).isZero();
    assertThat(SwarmKey.readFrom(path)).isEqualTo(both.finishRotation()).isNotEqualTo(old);
  }

  @Test
  void keygenWritesAPrivateFileAndNeverOverwritesIt() throws IOException {
    Path file = folder.resolve("swarm.key");
    assertThat(tidepool("keygen", file.toString()).status()).isZero();
    SwarmKey key = SwarmKey.readFrom(file);
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(tidepool("keygen", file.toString()).status()).isEqualTo(2);
    assertThat(SwarmKey.readFrom(file)).isEqualTo(key);
  }

  @Test
  void statusShowsAPeerWhileItIsLinked() {
    String key = folder.resolve("swarm.key").toString();
    tidepool("keygen", key);
    try (var hub = new TestNode(folder.resolve("a"), "--key", key, "--listen", "127.0.0.1:0")) {
      String address = hub.running.swarmAddress().orElseThrow();
      try (var device = new TestNode(folder.resolve("b"), "--key", key, "--peer", address)) {
        device.publish("", "1");
        await().until(() -> hub.get("/node/status").json().get("events").asInt() == 1);
        assertThat(hub.get("/node/status").json().at("/peers/0/nodeId").asText())
            .isEqualTo(device.get("/node/id").body());
      }
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> hub.get("/node/info").json().get("connectedNodes").asInt() == 0);
    }
  }

  @Test
  void sigtermEndsWithStatusZeroAndAClosedLog() throws Exception {
    Process node = java("node", "--config", config(""), "--http", "127.0.0.1:0").start();
    try {
      assertThat(node.inputReader(UTF_8).readLine()).matches("ready http://127.0.0.1:[1-9].*");
      assertThat(folder.resolve("data/log.db-wal")).exists();
      node.toHandle().destroy();
      assertThat(node.waitFor()).isZero();
      assertThat(folder.resolve("data/log.db-wal")).doesNotExist();
    } finally {
      node.destroyForcibly();
    }
  }

  @Test
  void otherCommandsDoNotLoadTheServer() throws IOException {
    ProcessBuilder keygen = java("keygen", folder.resolve("key").toString());
    keygen.command().add(1, "-verbose:class");
    assertThat(keygen.start().inputReader(UTF_8).lines().toList())
        .anyMatch(line -> line.contains("KeygenCommand"))
        .noneMatch(line -> line.contains("io.javalin") || line.contains("org.eclipse.jetty"));
  }

  private static ProcessBuilder java(String... arguments) {
    return new ProcessBuilder(NodeProcess.command(List.of(arguments)))
        .redirectError(ProcessBuilder.Redirect.DISCARD);
  }

  private String config(String line) throws IOException {
    return Files.writeString(folder.resolve("node.conf"), "data = data\n" + line).toString();
  }
}
