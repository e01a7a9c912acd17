package dev.tidepool.runtime.aeron;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Pond;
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
  private static final String ANY_PORT = "127.0.0.1:0";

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
    for (int i = 0; i < nodes.size(); i++) {
      both.finishRotation().replace(keyFile(i));
      String refusal =
          addresses.get(nodes.get(i)) + " refuses this node: it most likely has another";
      publishUntil(() -> leftOut.problems().incidents().toString().contains(refusal));
      syncAll();
    }
    long known = leftOut.offsets().eventCount();
    leftOut.publish(NOTE, "shut out").join();
    start(both.finishRotation(), addresses.get(nodes.get(1)));
    syncAll();
    assertThat(leftOut.offsets().eventCount()).isEqualTo(known + 1);
    assertThat(hub.log().nextOffset(leftOut.log().ownStream()))
        .isEqualTo(leftOut.log().nextOffset(leftOut.log().ownStream()) - 1);
  }

  @Test
  void nodesLearnEachOtherFromOneAddressAndRememberItOverARestart() throws IOException {
    Node seed = start(key);
    start(key, addresses.get(seed));
    start(key, addresses.get(seed));
    awaitFullMesh();
    syncAll();
    closeAll();

    // The seed stays away. Of the others, one comes back at an address that nobody knows.
    String remembered = addresses.get(nodes.get(1));
    nodes.clear();
    open(builder(1), remembered);
    open(builder(2), ANY_PORT);
    awaitFullMesh();
    syncAll();
    assertThat(nodes.get(0).offsets().eventCount()).isEqualTo(5);
  }

  @Test
  void s3_aNodeThatOnlyReadsResumesAfterAnOutage() throws IOException {
    Node hub = start(key);
    Tap tap = Tap.running(HostPort.toDial(addresses.get(hub)));
    opened.add(tap);
    Pond reader =
        Tidepool.builder(folder.resolve("reader"))
            .swarmKey(key)
            .listen(ANY_PORT)
            .readOnly()
            .onlyNamedPeers()
            .peer(tap.address().toString())
            .open();
    opened.add(reader);
    publishUntil(() -> reader.offsets().eventCount() > 0);

    tap.loss = 1;
    publishUntil(() -> hub.links().neighbours().isEmpty());
    assertThat(reader.offsets()).isNotEqualTo(hub.offsets());
    tap.loss = 0;
    Eventually.holds(() -> assertThat(reader.offsets()).isEqualTo(hub.offsets()));
  }

  @Test
  void s10_nodesConvergeBothWaysThroughALossySlowDamagingNat() throws IOException {
    Node hub = start(key);
    Tap tap = Tap.running(HostPort.toDial(addresses.get(hub)));
    opened.add(tap);
    tap.loss = 0.2;
    tap.damage = 0.05;
    tap.delay = Duration.ofMillis(50);
    key.writeTo(keyFile(1));
    // It would learn the hub's own address, and go round the tap.
    open(builder(1).onlyNamedPeers().peer(tap.address().toString()), ANY_PORT);
    for (Node node : nodes) node.writer().publish(Batches.random(new Random(1), 40, 1_000)).join();
    syncAll();
    assertThat(tap.dropped).hasValueGreaterThan(10);
    assertThat(Batches.allOf(hub.log())).hasSize(82).isEqualTo(Batches.allOf(nodes.get(1).log()));
  }

  private Node start(SwarmKey key, String... peers) throws IOException {
    int number = addresses.size();
    key.writeTo(keyFile(number));
    Tidepool.Builder builder = builder(number);
    for (String peer : peers) builder.peer(peer);
    return open(builder, ANY_PORT);
  }

  private Tidepool.Builder builder(int node) {
    return Tidepool.builder(folder.resolve("node-" + node)).swarmKeyFile(keyFile(node));
  }

  private Node open(Tidepool.Builder builder, String listen) {
    var address = new AtomicReference<String>();
    var node = (Node) builder.listen(listen).onListening(address::set).open();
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

  private void awaitFullMesh() {
    Eventually.holds(
        () ->
            nodes.forEach(node -> assertThat(node.links().neighbours()).hasSize(nodes.size() - 1)));
  }

  /** Each node publishes, and all of it reaches all. */
  private void syncAll() {
    nodes.forEach(node -> node.publish(NOTE, "to all").join());
    Eventually.holds(
        () -> assertThat(nodes).extracting(Node::offsets).containsOnly(nodes.get(0).offsets()));
  }
}
