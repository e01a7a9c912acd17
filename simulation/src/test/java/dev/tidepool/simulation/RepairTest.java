package dev.tidepool.simulation;

import static dev.tidepool.simulation.JournalFish.IN_LOG_ORDER;
import static dev.tidepool.simulation.JournalFish.JOURNAL;
import static dev.tidepool.simulation.Journals.ID;
import static dev.tidepool.simulation.Journals.add;
import static dev.tidepool.simulation.Journals.assertSettledEverywhere;
import static dev.tidepool.simulation.Journals.isSettledOn;
import static dev.tidepool.simulation.Journals.seenFrom;
import static dev.tidepool.simulation.Journals.statusOn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.DurableConsumer;
import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.NewEvent;
import dev.tidepool.Order;
import dev.tidepool.SwarmStatus;
import dev.tidepool.runtime.log.DamagedLogException;
import dev.tidepool.runtime.log.Scrub;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.DiskFullException;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Disks that rot or fill up, in a swarm. */
class RepairTest {
  private static final Duration A_WHILE = Duration.ofSeconds(12);

  /** Makes blocks of a few events, so that most batches lie in several. */
  private static final long SMALL_TAIL = 6_000;

  private Simulation swarm;
  private int entries;

  @Test
  void l3_allThatWaitedAtTheDamageGoesOnWhenAHolderComes() {
    start(1, Topology.MESH, "a", "empty");
    swarm.add("holder", "a").start();
    swarm.runUntilQuiet().cutOff("empty");
    write("holder", 150);
    swarm.runUntilQuiet().cutOff("holder");
    rot("a", Shelf.BLOCKS, 0);
    var states = new ArrayList<List<Integer>>();
    var subscribed = new ArrayList<Metadata>();
    var consumed = new ArrayList<Metadata>();
    swarm.pond("a").register(IN_LOG_ORDER).spawn(ID).observe(states::add);
    swarm.pond("a").subscribe(JOURNAL, event -> subscribed.add(event.meta()));
    swarm
        .pond("a")
        .consumers()
        .start(DurableConsumer.ofSettled("export", JOURNAL), it -> consumed.add(it.event().meta()));

    swarm.heal().cutOff("holder").runFor(A_WHILE);
    assertThat(List.of(states, subscribed, consumed)).allMatch(List::isEmpty);
    assertThat(seenFrom(swarm, "empty", "a").problems()).anyMatch(it -> it.contains("damaged"));
    assertThatThrownBy(() -> swarm.pond("a").query(JOURNAL).toList())
        .isInstanceOf(DamagedLogException.class);

    swarm.heal().runFor(A_WHILE);
    assertAllAreWhole();
    assertThat(states).singleElement().isEqualTo(Journals.entriesOn(swarm, "holder"));
    assertThat(consumed).hasSize(entries).isEqualTo(subscribed);
  }

  @Test
  void l3_aRelayWithholdsOnlyTheDamagedStreamAndNothingSettlesWithoutIt() {
    start(2, Topology.LINE, "a", "relay", "c").cutOff("c");
    Metadata last = write("a", 150);
    swarm.runUntilQuiet().node("a").stop();
    rot("relay", Shelf.BLOCKS, blocksOn("relay").get(10));
    Metadata later = write("relay", 1);

    swarm.heal().runFor(A_WHILE);
    assertThat(swarm.pond("c").offsets().contains(later)).isTrue();
    assertThat(swarm.pond("c").offsets().offsetOf(last.stream())).isBetween(0L, 100L);
    assertThat(swarm.pond("c").offsets().offsetOf(last.stream()) % 10).isEqualTo(9);
    assertThat(isSettledOn(swarm, "c", last, Order.LOG)).isFalse();
    assertNoLinkWasDropped();

    swarm.node("a").start();
    swarm.runFor(A_WHILE);
    assertAllAreWhole();
    assertSettledEverywhere(swarm, later);
  }

  @Test
  void l3_anotherHolderSuppliesWhatAnAuthorCannotMend() {
    start(3, Topology.MESH, "author", "holder", "c").cutOff("c");
    write("author", 150);
    swarm.runUntilQuiet();
    // Its disk has no room for the mended block.
    flip("author", Shelf.BLOCKS, 0);
    diskOf("author").limitTo(0);

    swarm.heal().cutOff("holder").runFor(A_WHILE);
    assertThat(swarm.node("c").storedEvents()).isEmpty();
    swarm.heal().runFor(A_WHILE);
    assertThat(swarm.node("c").storedEvents()).hasSize(entries);
    assertThat(conditionsOn("author")).anyMatch(it -> it.contains("damaged"));

    diskOf("author").limitTo(Long.MAX_VALUE);
    write("author", 1);
    swarm.runFor(A_WHILE);
    assertAllAreWhole();
  }

  @Test
  void l3_peersThatLackTheEventsOrHaveLostThemTooMakeWayForOneThatHasThem() {
    start(4, Topology.MESH, "a", "lacking", "rotten", "sound").cutOff("lacking");
    write("a", 150);
    swarm.runUntilQuiet().cutOff("sound").cutOff("rotten");
    rot("a", Shelf.BLOCKS, 0);
    rot("rotten", Shelf.BLOCKS, 0);
    swarm.heal().cutOff("sound").runFor(A_WHILE);
    assertThat(List.of("a", "rotten")).noneMatch(name -> conditionsOn(name).isEmpty());

    swarm.heal().runFor(A_WHILE);
    assertAllAreWhole();
  }

  @Test
  void l3_blocksThatNobodyHasDoNotKeepOthersWaiting() {
    start(5, Topology.MESH, "a", "b");
    write("a", 150);
    swarm.runUntilQuiet().cutOff("a");
    List<Long> blocks = blocksOn("a");
    List<Long> ofB = blocksOn("b");
    for (int i = 0; ofB.get(i + 1) <= blocks.get(20); i++) flip("b", Shelf.BLOCKS, ofB.get(i));
    for (long block : blocks) flip("a", Shelf.BLOCKS, block);
    swarm.nodes().forEach(SimulatedNode::restart);
    scrub("a");

    swarm.heal().runFor(Duration.ofMinutes(1));
    Node a = (Node) swarm.pond("a");
    assertThat(a.log().arrivals(blocks.get(20), stream -> 0).stream())
        .hasSize(entries - blocks.get(20).intValue());
    assertThat(conditionsOn("a")).anyMatch(it -> it.contains("damaged"));
  }

  @Test
  void l3_aRestoredNodeSettlesNothingWhileItsOwnEventsAreWithheld() {
    start(6, Topology.MESH, "a", "b");
    Disk backup = swarm.node("a").backup();
    write("a", 150);
    swarm.runUntilQuiet().node("a").stop();
    rot("b", Shelf.BLOCKS, 0);
    swarm.node("a").restore(backup).start();
    Metadata later = write("b", 1);

    swarm.runFor(A_WHILE);
    assertThat(swarm.pond("a").offsets().contains(later)).isTrue();
    assertThat(isSettledOn(swarm, "a", later, Order.LOG)).isFalse();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void l3_randomRotOnALossyNetworkIsMended(long seed) {
    var random = new Random(seed);
    List<String> names = Journals.names(4);
    start(seed, seed % 2 == 0 ? Topology.MESH : Topology.LINE, names.toArray(String[]::new));
    swarm.faults(FaultRates.allAt(0.05));
    for (int round = 0; round < 3; round++) {
      swarm.cutOff("n3");
      for (int i = 0; i < 12; i++) write(names.get(random.nextInt(4)), 1 + random.nextInt(20));
      swarm.runUntilQuiet();
      String victim = names.get(1 + random.nextInt(2));
      for (int i = 0; i < 5; i++) diskOf(victim).flipBit(random, Shelf.BLOCKS, Shelf.POSTINGS);
      diskOf(victim).flipBit(random, Shelf.TAIL);
      swarm.node(victim).restart();
      swarm.heal().runFor(Duration.ofSeconds(random.nextInt(3)));
      scrub(victim);
      swarm.runFor(Duration.ofMinutes(1));
      assertAllAreWhole();
    }
  }

  @Test
  void l3_aDamagedRosterRowKeepsTheHorizonAndThePromise() {
    Horizon promised = settleAndStrandA();
    swarm.node("a").skewClock(Duration.ofHours(-1));
    rot("a", Shelf.ROSTER, 0);

    assertThat(swarm.pond("a").swarm().horizon()).isEqualTo(promised);
    assertPublishesAbove(promised);
  }

  @Test
  void l3_aNodeThatLosesItsRosterAndTheCopySettlesNothingUntilAPeerTellsIt() {
    Horizon promised = settleAndStrandA();
    flip("a", Shelf.ROSTER_COPY, 0);
    rot("a", Shelf.ROSTER, 0);

    assertThat(swarm.pond("a").swarm().horizon()).isEqualTo(Horizon.NONE);
    assertPublishesAbove(promised);
  }

  @Test
  void l4_aFullNodeKeepsItsLinksAndCatchesUpWhenThereIsRoom() {
    start(8, Topology.MESH, "a", "full");
    diskOf("full").limitTo(0);
    Metadata last = write("a", 150);
    assertThatThrownBy(() -> add(swarm, "full", -1)).hasCauseInstanceOf(DiskFullException.class);

    swarm.runFor(A_WHILE);
    assertThat(statusOn(swarm, "full").problems()).anyMatch(it -> it.contains("disk is full"));
    assertThat(statusOn(swarm, "full").behind()).isEqualTo(entries);
    assertThat(seenFrom(swarm, "a", "full").reach()).isEqualTo(SwarmStatus.Reach.LINKED);
    assertThat(isSettledOn(swarm, "a", last, Order.LOG)).isFalse();

    diskOf("full").limitTo(Long.MAX_VALUE);
    swarm.runFor(A_WHILE);
    assertAllAreWhole();
    assertSettledEverywhere(swarm, last);
  }

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 6));
  }

  private Simulation start(long seed, Topology topology, String... names) {
    swarm = Simulation.withSeed(seed).topology(topology).tailBytes(SMALL_TAIL).start(names);
    return swarm;
  }

  /** In batches of up to ten. Gives the last event. */
  private Metadata write(String node, int count) {
    int size = Math.min(count, 10);
    List<NewEvent> batch =
        IntStream.range(entries, entries + size)
            .mapToObj(entry -> JOURNAL.withId(ID).event(new JournalFish.Added(entry)))
            .toList();
    entries += size;
    Metadata last = swarm.pond(node).publish(batch).join().get(size - 1);
    return count == size ? last : write(node, count - size);
  }

  private Horizon settleAndStrandA() {
    start(7, Topology.MESH, "a", "b");
    Metadata event = write("b", 1);
    assertSettledEverywhere(swarm.runUntilQuiet(), event);
    swarm.cutOff("a").runFor(A_WHILE);
    Horizon horizon = swarm.pond("a").swarm().horizon();
    swarm.node("a").stop();
    return horizon;
  }

  private void assertPublishesAbove(Horizon promised) {
    Metadata event = write("a", 1);
    swarm.runFor(A_WHILE);
    for (Order order : Order.values()) {
      assertThat(promised.covers(event, order)).as("below the promise in %s", order).isFalse();
      assertThat(isSettledOn(swarm, "a", event, order)).isFalse();
    }
    swarm.node("a").skewClock(Duration.ZERO);
    swarm.heal().runFor(A_WHILE);
    assertAllAreWhole();
    assertSettledEverywhere(swarm, event);
  }

  /** A new run has nothing in its cache to mend from. */
  private void rot(String name, Shelf shelf, long key) {
    if (swarm.node(name).isRunning()) swarm.node(name).stop();
    flip(name, shelf, key);
    swarm.node(name).start();
  }

  private void flip(String name, Shelf shelf, long key) {
    MemoryBlockStore disk = diskOf(name);
    byte[] row = disk.get(shelf, key).clone();
    row[row.length / 2] ^= 1;
    disk.put(shelf, key, row);
    disk.sync();
  }

  private void scrub(String name) {
    Node node = (Node) swarm.pond(name);
    new Scrub(node.log(), node.problems()).checkAll();
  }

  private List<Long> blocksOn(String name) {
    var keys = new ArrayList<Long>();
    diskOf(name).forEach(Shelf.BLOCKS, (key, row) -> keys.add(key));
    return keys;
  }

  private MemoryBlockStore diskOf(String name) {
    return swarm.node(name).disk().log;
  }

  private List<String> conditionsOn(String name) {
    return ((Node) swarm.pond(name)).problems().conditions();
  }

  private void assertAllAreWhole() {
    for (SimulatedNode node : swarm.nodes()) {
      scrub(node.name());
      assertThat(node.storedEvents()).hasSize(entries);
    }
    assertThat(swarm.mismatches(IN_LOG_ORDER, List.of(ID))).isEmpty();
    for (SimulatedNode node : swarm.nodes()) {
      assertThat(conditionsOn(node.name())).isEmpty();
      assertThat(statusOn(swarm, node.name()).breaks()).isZero();
    }
    assertNoLinkWasDropped();
  }

  private void assertNoLinkWasDropped() {
    for (SimulatedNode node : swarm.nodes()) {
      if (node.isRunning())
        assertThat(statusOn(swarm, node.name()).problems()).noneMatch(it -> it.contains("afresh"));
    }
  }
}
