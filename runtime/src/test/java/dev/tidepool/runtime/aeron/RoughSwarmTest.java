package dev.tidepool.runtime.aeron;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Tags;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.fixtures.Eventually;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.replication.Batches;
import dev.tidepool.runtime.security.SwarmKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole nodes in real time, while keys change and the network misbehaves. */
class RoughSwarmTest {
  private static final Tags<Object> NOTE = Tags.named("note");

  private final SwarmKey key = SwarmKey.generate();
  private final List<AutoCloseable> opened = new ArrayList<>();
  private final List<Node> nodes = new ArrayList<>();
  private final Map<Node, String> addresses = new HashMap<>();
  @TempDir Path folder;

  @AfterEach
  void closeAll() {
    CloseHelper.closeAll(opened);
  }

  @Test
  void theKeyIsRotatedNodeByNodeWhileAllPublish() throws IOException {
    Node hub = start(key);
    start(key, addresses.get(hub));
    syncAll();

    SwarmKey both = key.beginRotation();
    both.replace(keyFile(1));
    Files.writeString(keyFile(0), both.reveal().substring(0, 60));
    publishUntil(() -> !hub.problems().conditions().isEmpty());
    assertThat(hub.problems().conditions()).singleElement().asString().contains("0.key");
    syncAll();
    both.replace(keyFile(0));
    publishUntil(() -> hub.problems().conditions().isEmpty());

    // A device that is left out links until the old secret is withdrawn.
    Node leftOut = start(key, addresses.get(hub));
    syncAll();
    nodes.remove(leftOut);
    both.finishRotation().replace(keyFile(0));
    publishUntil(() -> leftOut.problems().incidents().toString().contains("another swarm key"));
    long known = leftOut.offsets().eventCount();
    leftOut.publish(NOTE, "shut out").join();
    syncAll();
    both.finishRotation().replace(keyFile(1));
    start(both.finishRotation(), addresses.get(nodes.get(1)));
    syncAll();
    assertThat(leftOut.offsets().eventCount()).isEqualTo(known + 1);
    assertThat(hub.log().nextOffset(leftOut.log().ownStream()))
        .isEqualTo(leftOut.log().nextOffset(leftOut.log().ownStream()) - 1);
  }

  @Test
  void s10_nodesConvergeBothWaysThroughALossySlowDamagingNat() throws IOException {
    Node hub = start(key);
    Tap tap = Tap.running(HostPort.toDial(addresses.get(hub)));
    opened.add(tap);
    tap.loss = 0.2;
    tap.damage = 0.05;
    tap.delay = Duration.ofMillis(50);
    start(key, tap.address().toString());
    for (Node node : nodes) node.writer().publish(Batches.random(new Random(1), 40, 1_000)).join();
    syncAll();
    assertThat(tap.dropped).hasValueGreaterThan(10);
    assertThat(Batches.allOf(hub.log())).hasSize(82).isEqualTo(Batches.allOf(nodes.get(1).log()));
  }

  private Node start(SwarmKey key, String... peers) throws IOException {
    int number = addresses.size();
    key.writeTo(keyFile(number));
    var address = new AtomicReference<String>();
    Tidepool.Builder builder =
        Tidepool.builder(folder.resolve("node-" + number))
            .swarmKeyFile(keyFile(number))
            .listen("127.0.0.1:0")
            .onListening(address::set);
    for (String peer : peers) builder.peer(peer);
    var node = (Node) builder.open();
    opened.add(node);
    nodes.add(node);
    addresses.put(node, address.get());
    return node;
  }

  private Path keyFile(int node) {
    return folder.resolve(node + ".key");
  }

  private void publishUntil(BooleanSupplier condition) {
    Eventually.holds(
        () -> {
          nodes.forEach(node -> node.publish(NOTE, "meanwhile").join());
          assertThat(condition.getAsBoolean()).isTrue();
        });
  }

  /** Each node publishes, and all of it reaches all. */
  private void syncAll() {
    nodes.forEach(node -> node.publish(NOTE, "to all").join());
    Eventually.holds(
        () -> assertThat(nodes).extracting(Node::offsets).containsOnly(nodes.get(0).offsets()));
  }
}
