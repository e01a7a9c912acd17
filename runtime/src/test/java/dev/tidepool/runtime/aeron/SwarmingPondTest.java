package dev.tidepool.runtime.aeron;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidepool.Pond;
import dev.tidepool.Tags;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.security.SwarmKey;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The swarm as a user of the builder meets it. */
class SwarmingPondTest {
  private static final Tags<Object> NOTE = Tags.named("note");

  private final SwarmKey key = SwarmKey.generate();
  @TempDir Path folder;

  /** Publishes one event, prints its address and lives until its input ends. */
  public static void main(String[] args) throws IOException {
    try (Pond pond =
        Tidepool.builder(Path.of(args[0]))
            .swarmKey(SwarmKey.parse(args[1]))
            .listen("127.0.0.1:0")
            .onListening(System.out::println)
            .open()) {
      pond.publish(NOTE, "before the kill").join();
      System.in.readAllBytes();
    }
  }

  @Test
  void aNodeRestartsOnItsFolderAndPortRightAfterAKill() throws Exception {
    Process first =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                folder.resolve("hub").toString(),
                key.reveal())
            .start();
    try {
      String address = first.inputReader(UTF_8).readLine();
      try (Pond device = builder("device").peer(address).open()) {
        awaitEvents(device, 1);
        first.destroyForcibly().waitFor();
        assertThat(folder.resolve("hub/aeron")).isNotEmptyDirectory();
        device.publish(NOTE, "while it was dead").join();

        try (Pond hub = builder("hub").listen(address).open()) {
          hub.publish(NOTE, "after the restart").join();
          awaitEvents(hub, 3);
          awaitEvents(device, 3);
        }
      }
    } finally {
      first.destroyForcibly();
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().matches("tidepool-(swarm|lookup)"));
  }

  @Test
  void aKeyAloneStartsNoSwarm() {
    try (Pond pond = builder("alone").open()) {
      pond.publish(NOTE, "to myself").join();
      assertThat(Thread.getAllStackTraces().keySet())
          .noneMatch(thread -> thread.getName().equals("tidepool-swarm"));
    }
  }

  @Test
  void aPeerOrAPortWithoutAKeyIsRefusedBeforeAnythingIsWritten() {
    assertThatThrownBy(Tidepool.builder(folder).peer("127.0.0.1:4001")::open)
        .hasMessageContaining("needs a swarm key");
    assertThatThrownBy(Tidepool.builder(folder).listen("127.0.0.1:0")::open)
        .hasMessageContaining("needs a swarm key");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aPortInUseIsNamedAndTheFolderStaysFree() throws IOException {
    Tidepool.Builder builder;
    try (var taken = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + taken.getLocalPort();
      builder = builder("hub").listen(address);
      assertThatThrownBy(builder::open).hasMessageContainingAll(address, "Choose a free port");
    }
    builder.open().close();
  }

  private Tidepool.Builder builder(String name) {
    return Tidepool.builder(folder.resolve(name)).swarmKey(key);
  }

  private static void awaitEvents(Pond pond, long count) {
    await().atMost(Duration.ofSeconds(30)).until(() -> pond.offsets().eventCount() == count);
  }
}
