package dev.tidepool.simulation;

import static dev.tidepool.simulation.Journals.add;
import static dev.tidepool.simulation.Journals.assertAllHold;
import static dev.tidepool.simulation.Journals.assertSettledEverywhere;
import static dev.tidepool.simulation.Journals.entriesOn;
import static dev.tidepool.simulation.Journals.isSettledOn;
import static dev.tidepool.simulation.Journals.names;
import static dev.tidepool.simulation.Journals.statusOn;
import static dev.tidepool.simulation.Journals.total;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Tags;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.replication.Traffic;
import dev.tidepool.runtime.store.BlockStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadingTest {
  private static final Topology RING =
      (nodes, random) ->
          IntStream.range(0, nodes.size())
              .mapToObj(i -> new Topology.Pair(nodes.get(i), nodes.get((i + 1) % nodes.size())))
              .toList();

  @Test
  void s3_afterHoursApartBothWaysSyncWithinThreeSeconds() {
    Simulation swarm = Simulation.withSeed(1).joiningThrough("a").start("a", "b");
    swarm.add("reader", "a").start();
    swarm.runUntilQuiet().cutOff("a").cutOff("b");
    add(swarm, "a", 1);
    swarm.runFor(Duration.ofHours(5));
    add(swarm, "b", 2);
    assertAllHold(swarm.heal().runFor(Duration.ofSeconds(3)), 1, 2);
  }

  @Test
  void s4_aRingForwardsAtOnceAndGoesTheOtherWayWhenALinkFailsOneWay() {
    Simulation ring = Simulation.withSeed(1).topology(RING).start(names(8));
    add(ring, "n0", 1);
    assertAllHold(ring.runFor(Duration.ofMillis(20)), 1);
    ring.runUntilQuiet();
    add(ring, "n0", 2);
    assertAllHold(ring.runFor(Duration.ofMillis(8)), 1, 2);
    assertThat(total(ring, Traffic::eventsReceived)).isEqualTo(2 * 7);

    // Well before the link is found to be down.
    ring.runUntilQuiet().cutOneWay("n0", "n1");
    add(ring, "n0", 3);
    assertAllHold(ring.runFor(Duration.ofSeconds(2)), 1, 2, 3);
    ring.runUntilQuiet();
    add(ring, "n0", 4);
    assertAllHold(ring.runFor(Duration.ofMillis(15)), 1, 2, 3, 4);
  }

  @Test
  void s5_whenTheSourceVanishesInMidTransferAnotherHolderGoesOnFromThere() {
    Simulation swarm = Simulation.withSeed(1).start("author", "holder");
    var random = new Random(1);
    for (int i = 0; i < 400; i++)
      swarm
          .pond("author")
          .publish(Tags.named(List.of("bulk")).event(random.longs(1_000).toArray()))
          .join();
    swarm.runUntilQuiet().add("late", "author", "holder").start();
    while (swarm.pond("late").offsets().eventCount() < 100) swarm.runFor(Duration.ofMillis(1));
    assertThat(statusOn(swarm, "late").behind()).isBetween(200L, 300L);
    swarm.cutOff("author").runUntilQuiet();
    assertThat(swarm.pond("late").offsets().eventCount()).isEqualTo(400);
    assertThat(((Node) swarm.pond("late")).links().traffic().eventsReceived())
        .isBetween(400L, 440L);
  }

  @Test
  void s5_whatOnlyAVanishedPeerAnnouncedIsNotWaitedFor() {
    Simulation swarm = Simulation.withSeed(1).topology(Topology.LINE).start("a", "b", "c");
    swarm.cutOff("c").runUntilQuiet();
    add(swarm, "a", 1);
    swarm.runUntilQuiet().heal();
    while (statusOn(swarm, "c").behind() == 0) swarm.runFor(Duration.ofNanos(100_000));
    swarm.cutOff("c").runUntilQuiet();
    assertThat(statusOn(swarm, "c").behind()).isZero();
    assertAllHold(swarm.heal().runUntilQuiet(), 1);
  }

  @Test
  void s10_aSwarmConvergesAndSettlesWithAFifthOfAllMessagesLost() {
    Simulation swarm =
        Simulation.withSeed(1)
            .topology(Topology.LINE)
            .start("a", "b", "c")
            .faults(new FaultRates(1, 0.2, 0, 0, Duration.ofMillis(100)));
    add(swarm, "a", 1);
    Metadata last = add(swarm, "c", 2);
    assertAllHold(swarm.runUntilQuiet(), 1, 2);
    assertSettledEverywhere(swarm, last);
    assertThat(swarm.faultsFired().get(Fault.DROP)).isPositive();
  }

  @Test
  void s11_convergedNodesSendNothingAndWriteNothing() {
    Simulation swarm = Simulation.withSeed(1).joiningThrough("n0").start(names(10));
    add(swarm, "n3", 1);
    swarm.runUntilQuiet().runFor(Duration.ofMinutes(2));
    long traffic = swarm.trafficChecksum();
    byte[] roster = swarm.node("n3").backup().log.get(BlockStore.Shelf.ROSTER, 0);
    swarm.runFor(Duration.ofDays(30));
    assertThat(swarm.trafficChecksum()).isEqualTo(traffic);
    assertThat(swarm.node("n3").backup().log.get(BlockStore.Shelf.ROSTER, 0))
        .isNotEmpty()
        .isEqualTo(roster);
    assertAllHold(swarm, 1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void s12_amongTwentyNodesAnEventCrossesOncePerReceiver(boolean choosingLinks) {
    var builder = Simulation.withSeed(1);
    Simulation swarm = (choosingLinks ? builder.joiningThrough("n0") : builder).start(names(20));
    for (int i = 0; i < 200; i++) {
      add(swarm, "n" + i % 20, i);
      swarm.runFor(Duration.ofMillis(20));
    }
    swarm.runUntilQuiet().add("late", "n0", "n1", "n2", "n3").start();
    swarm.runUntilQuiet();
    assertThat(swarm.nodes()).allMatch(node -> node.pond().offsets().eventCount() == 200);
    assertThat(total(swarm, Traffic::eventsSent)).isBetween(200L * 20, 205L * 20);
  }

  @Test
  void s13_twentyThousandStreamsCostOnTheWireAboutWhatTwentyDo() {
    long[] few = bytesToMeetAndToPublish(20);
    long[] many = bytesToMeetAndToPublish(20_000);
    assertThat(many[0]).isLessThan(few[0] + 3_000);
    assertThat(many[1]).isLessThan(few[1] + 100);
  }

  private static long[] bytesToMeetAndToPublish(int streams) {
    Simulation swarm = Simulation.withSeed(1).start("a", "b");
    var old = new ArrayList<StoredEvent>();
    for (int i = 0; i < streams; i++) {
      var meta =
          new Metadata(
              i + 1,
              swarm.pond("a").nodeId() + "-" + i,
              0,
              Long.MAX_VALUE / 4096,
              "test",
              List.of(),
              null);
      old.add(new StoredEvent(meta, new byte[1], true));
    }
    swarm.await(((Node) swarm.pond("a")).writer().receive(old));
    swarm.runUntilQuiet().cutOff("a").runUntilQuiet();
    assertThat(swarm.pond("b").offsets().eventCount()).isEqualTo(streams);
    add(swarm, "a", 1);

    long apart = total(swarm.runUntilQuiet(), Traffic::bytesSent);
    long met = total(swarm.heal().runUntilQuiet(), Traffic::bytesSent);
    Metadata event = add(swarm, "a", 2);
    long published = total(swarm.runUntilQuiet(), Traffic::bytesSent);
    assertThat(entriesOn(swarm, "b")).containsExactly(1, 2);
    assertThat(isSettledOn(swarm, "b", event, Order.LOG)).isTrue();
    return new long[] {met - apart, published - met};
  }
}
