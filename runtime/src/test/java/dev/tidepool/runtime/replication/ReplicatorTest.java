package dev.tidepool.runtime.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.replication.TestNetwork.End;
import dev.tidepool.runtime.replication.TestNetwork.Node;
import dev.tidepool.runtime.store.BlockStore;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ReplicatorTest {
  private static final int PAYLOAD = 10_000;

  private final TestNetwork network = new TestNetwork(1);
  private final Node a = network.start();
  private final Node b = network.start();
  private final Node c = network.start();

  @Property(tries = 60, seed = "4711")
  void nodesConvergeThroughFaultsAndNeverShowHalfABatch(@ForAll long seed) {
    var faulty = new TestNetwork(seed);
    Random random = faulty.random;
    faulty.loss = 0.1 + 0.3 * random.nextDouble();
    faulty.repeats = 0.3 * random.nextDouble();
    faulty.maxDelayMillis = 2 + random.nextInt(800);
    List<Node> nodes = Stream.generate(faulty::start).limit(4).toList();
    var commitEnds = new ArrayList<StoredEvent>();
    for (Node node : nodes)
      node.writer.onCommit((at, events) -> commitEnds.add(events.get(events.size() - 1)));
    var links = new ArrayList<End>();
    int published = 0;
    for (int step = 0; step < 60; step++) {
      Node node = nodes.get(random.nextInt(4));
      switch (random.nextInt(5)) {
        case 0 -> links.add(faulty.link(node, nodes.get(random.nextInt(4))));
        case 1 -> {
          if (!links.isEmpty()) links.remove(random.nextInt(links.size())).close();
        }
        default -> {
          int events = 1 + random.nextInt(20);
          node.publish(events, random.nextInt(5) == 0 ? 9_000 : 20);
          published += events;
        }
      }
      faulty.runFor(Duration.ofMillis(random.nextInt(500)));
    }
    // Links that outlived the faults stay the ones in use; the new ones only fill the gaps.
    faulty.runUntilQuiet();
    assertThat(faulty.dropped).isPositive();
    faulty.loss = 0;
    for (int i = 1; i < 4; i++) faulty.link(nodes.get(i - 1), nodes.get(i));
    faulty.runUntilQuiet();

    List<StoredEvent> all = nodes.get(0).events();
    assertThat(all).hasSize(published);
    for (Node node : nodes) assertThat(node.events()).isEqualTo(all);
    assertThat(commitEnds).allMatch(StoredEvent::endsBatch);
    assertThat(faulty.problems).isEmpty();
  }

  @Test
  void aNodeKnowsWhatItStillLacksOfItsPeersAndTheirPeers() {
    a.publish(3, 20);
    b.publish(2, 20);
    network.link(a, b);
    network.runUntilQuiet();
    var lacking = new ArrayList<Map<String, Long>>();
    c.writer.onCommit((at, events) -> lacking.add(c.replicator.missing()));
    for (int i = 0; i < 50; i++) b.publish(2, 100_000);
    for (int i = 0; i < 50; i++) a.publish(2, 100_000);
    network.runUntilQuiet();
    network.link(b, c);
    network.runUntilQuiet();

    assertThat(lacking.get(0)).containsOnlyKeys(a.log.ownStream(), b.log.ownStream());
    assertThat(lacking.get(0).get(a.log.ownStream())).isBetween(100L, 103L);
    assertThat(c.replicator.missing()).isEmpty();
  }

  @Test
  void aNodeThatCallsItselfHangsUpEvenIfTheAnswerIsLost() {
    network.loss = 0.5;
    List<End> calls = Stream.generate(() -> network.link(a, a)).limit(20).toList();

    network.runUntilQuiet();

    assertThat(calls).noneMatch(call -> call.up);
    assertThat(network.problems).isEmpty();
  }

  @Test
  void oneLossyLinkCarriesMoreThanItsWindow() {
    network.loss = 0.3;
    network.repeats = 0.2;
    network.maxDelayMillis = 100;
    a.publish(600, PAYLOAD);
    network.link(a, b);
    network.runUntilQuiet();
    assertThat(network.dropped).isGreaterThan(50);
    assertThat(b.events()).hasSize(600).isEqualTo(a.events());
  }

  @Test
  void aLiveEventTakesOneTripPerHopAndIsNotEchoed() {
    End ab = network.link(a, b);
    End bc = network.link(b, c);
    // A stream's first event also has to be announced and asked for.
    a.publish(1, 10);
    network.runUntilQuiet();

    a.publish(1, PAYLOAD);
    // Three syncs and two trips, of a millisecond each.
    network.runFor(Duration.ofMillis(5));

    assertThat(c.events()).hasSize(2);
    network.runUntilQuiet();
    assertThat(ab.far.sentBytes + bc.far.sentBytes).isLessThan(PAYLOAD);
  }

  @Test
  void inAFullMeshAnEventCrossesOncePerReceiver() {
    List<End> links =
        List.of(
            network.link(a, b),
            network.link(b, a),
            network.link(b, c),
            network.link(a, c),
            network.link(a, a));
    network.runUntilQuiet();
    a.publish(1, PAYLOAD);
    network.runUntilQuiet();
    assertThat(links.stream().mapToLong(end -> end.sentBytes + end.far.sentBytes).sum() / PAYLOAD)
        .isEqualTo(2);
    assertThat(b.events()).hasSize(1).isEqualTo(c.events());
  }

  @Test
  void anotherHolderStepsInWhenTheAuthorVanishesInMidTransfer() {
    network.link(a, b);
    network.link(b, c);
    End direct = network.link(a, c);
    network.runUntilQuiet();
    a.publish(1, 10);
    network.runUntilQuiet();
    direct.onTheWay = message -> new Packet.Probe(0).encode();
    a.publish(10, PAYLOAD);
    network.runFor(Duration.ofMillis(100));
    assertThat(c.events()).hasSize(1);
    network.runFor(Duration.ofSeconds(1));

    assertThat(direct.up).isTrue();
    assertThat(c.events()).hasSize(11);
  }

  @Test
  void theSecondOfTwoLinksTakesOver() {
    End first = network.link(a, b);
    network.link(b, a);
    network.runUntilQuiet();
    first.close();
    a.publish(1, 10);
    b.publish(1, 10);
    network.runUntilQuiet();
    assertThat(a.events()).hasSize(2).isEqualTo(b.events());
  }

  @Test
  void nodesThatAgreeMoveNoEventBytesWhenTheyMeetAgain() {
    a.publish(1, PAYLOAD);
    End first = network.link(a, b);
    network.runUntilQuiet();
    first.close();
    network.runUntilQuiet();
    End second = network.link(a, b);
    network.runFor(Duration.ofDays(1));
    assertThat(second.sentBytes + second.far.sentBytes).isLessThan(PAYLOAD / 5);
  }

  @Test
  void aSlowDiskHoldsTheSenderBack() {
    for (int i = 0; i < 1_500; i++) a.publish(1, PAYLOAD);
    b.syncTime = Duration.ofMinutes(1);
    End link = network.link(a, b);
    network.runFor(Duration.ofSeconds(50));
    assertThat(link.sentBytes).isBetween(1_000_000L, 3_000_000L);
    network.runUntilQuiet();
    assertThat(b.events()).hasSize(1_500);
    assertThat(link.sentBytes).as("nothing was sent twice").isLessThan(1_550L * PAYLOAD);
  }

  @Test
  void retriesBackOffWhileNothingAnswers() {
    End link = network.link(a, b);
    network.runUntilQuiet();
    network.loss = 1;
    a.publish(1, PAYLOAD);
    network.runFor(Duration.ofMinutes(1));
    assertThat(network.dropped).isBetween(5, 20);
    network.loss = 0;
    network.runUntilQuiet();
    assertThat(b.events()).hasSize(1);
    assertThat(link.sentBytes / PAYLOAD).isEqualTo(2);
  }

  @Test
  void theStreamsThatTwoNodesAgreeOnAreNotListed() {
    var old = new ArrayList<StoredEvent>();
    for (int i = 0; i < 5_000; i++) {
      String stream = new UUID(network.random.nextLong(), network.random.nextLong()).toString();
      var meta = new Metadata(i + 1, stream, 0, 0, "test", List.of(), null);
      old.add(new StoredEvent(meta, new byte[1], true));
    }
    var unusedA = a.writer.receive(old);
    var unusedB = b.writer.receive(old.subList(1, old.size()));
    network.runUntilQuiet();
    End link = network.link(a, b);
    network.runUntilQuiet();
    assertThat(link.sentBytes + link.far.sentBytes).isLessThan(5_000);
    assertThat(b.events()).hasSize(5_000);
  }

  @Test
  void noPeerHoldsAnEventThatItsAuthorLostInAPowerCut() {
    End link = network.link(a, b);
    a.publish(2, 10);
    network.runUntilQuiet();
    a.disk.failAfter(0);
    a.publish(3, 10);
    network.runUntilQuiet();
    link.close();
    a.disk.cutPower();

    Node restarted = network.start(a.disk);
    assertThat(b.events()).hasSize(2).isEqualTo(restarted.events());
  }

  @Test
  void aReceiverShowsEventsBeforeItsSyncAndFetchesThemAgainIfThatNeverEnds() {
    End link = network.link(a, b);
    network.runUntilQuiet();
    b.disk.failAfter(0);
    a.publish(2, 10);
    network.runFor(Duration.ofSeconds(1));
    assertThat(b.events()).hasSize(2);
    link.close();
    b.disk.cutPower();

    Node restarted = network.start(b.disk);
    assertThat(restarted.events()).isEmpty();
    network.link(a, restarted);
    network.runFor(Duration.ofSeconds(1));

    assertThat(restarted.events()).isEqualTo(a.events());
  }

  @Test
  void aRestoredNodeGetsItsOwnOldEventsBackThroughARelay() {
    var backup = new MemoryBlockStore();
    a.disk.forEach(
        BlockStore.Shelf.IDENTITY,
        (key, block) -> backup.put(BlockStore.Shelf.IDENTITY, key, block));
    backup.sync();
    a.publish(2, 10);
    End lost = network.link(a, b);
    network.runUntilQuiet();
    lost.close();

    Node restored = network.start(backup);
    restored.publish(1, 10);
    network.link(restored, c);
    network.link(c, b);
    network.runUntilQuiet();
    assertThat(restored.log.nodeId()).isEqualTo(a.log.nodeId());
    assertThat(restored.events()).hasSize(3).isEqualTo(b.events());
  }

  @Test
  void whatCouldNotBeStoredIsAskedForAgain() {
    End link = network.link(a, b);
    network.runUntilQuiet();
    b.disk.limitTo(0);
    a.publish(1, 10);
    network.runFor(Duration.ofSeconds(10));
    assertThat(link.up).isTrue();
    assertThat(b.replicator.missing()).containsValue(1L);
    assertThat(network.problems).anyMatch(problem -> problem.contains("disk is full"));

    b.disk.limitTo(Long.MAX_VALUE);
    network.runUntilQuiet();

    assertThat(network.start(b.disk).events()).hasSize(1);
  }
}
