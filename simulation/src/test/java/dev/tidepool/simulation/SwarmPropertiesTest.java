package dev.tidepool.simulation;

import static dev.tidepool.simulation.JournalFish.IN_LOG_ORDER;
import static dev.tidepool.simulation.JournalFish.IN_TIME_ORDER;
import static dev.tidepool.simulation.JournalFish.JOURNAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Horizon;
import dev.tidepool.HorizonBreak;
import dev.tidepool.Metadata;
import dev.tidepool.NewEvent;
import dev.tidepool.OffsetMap;
import dev.tidepool.Order;
import dev.tidepool.Tags;
import dev.tidepool.simulation.JournalFish.Added;
import dev.tidepool.simulation.JournalFish.Cleared;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class SwarmPropertiesTest {
  private static final List<String> IDS = List.of("a", "b", "c");
  private static final List<JournalFish> FISH = List.of(IN_LOG_ORDER, IN_TIME_ORDER);

  @Property(tries = 60, seed = "1", shrinking = ShrinkingMode.OFF)
  void afterAnyStormEveryNodeEndsOnThePlainFoldOfAllThatWasAcknowledged(@ForAll long seed) {
    var storm = new Storm(seed);
    storm.rage();
    storm.calm();
    if (storm.swarm.faultsFired().get(Fault.RESTORE) == 0) assertThat(storm.breaks).isEmpty();
    for (JournalFish fish : FISH) assertThat(storm.swarm.mismatches(fish, IDS)).isEmpty();
    for (SimulatedNode node : storm.swarm.nodes()) {
      assertThat(storm.acknowledged).allMatch(node.pond().offsets()::contains);
      Horizon horizon = node.pond().swarm().horizon();
      assertThat(storm.acknowledged).allMatch(event -> horizon.covers(event, Order.LOG), "settled");
      assertThat(node.pond().swarm().status().members())
          .hasSameSizeAs(storm.swarm.nodes())
          .allMatch(member -> member.lag() == 0, "not lagging");
    }
  }

  @Test
  void aSeedGivesOneRunInWhichEveryKindOfFaultFires() {
    List<Simulation> runs = new ArrayList<>();
    for (long seed : new long[] {4, 4, 5}) {
      var storm = new Storm(seed);
      storm.rage();
      storm.calm();
      runs.add(storm.swarm);
    }
    assertThat(runs.get(0).trafficChecksum())
        .isEqualTo(runs.get(1).trafficChecksum())
        .isNotEqualTo(runs.get(2).trafficChecksum());
    assertThat(runs.get(0).now()).isEqualTo(runs.get(1).now());
    assertThat(runs.get(0).faultsFired())
        .isEqualTo(runs.get(1).faultsFired())
        .doesNotContainValue(0L);
  }

  /** Random writes and faults. The seed also picks the swarm's size, shape and fault rates. */
  private static final class Storm {
    final Simulation swarm;
    final List<Metadata> acknowledged = new ArrayList<>();
    final List<HorizonBreak> breaks = new ArrayList<>();
    private final Map<String, Horizon> horizons = new HashMap<>();
    private final Map<String, Disk> backups = new HashMap<>();
    private final boolean restores;
    private final Random random;
    private int entries;

    Storm(long seed) {
      random = new Random(seed);
      List<String> names =
          IntStream.range(0, 2 + random.nextInt(5)).mapToObj(i -> "n" + i).toList();
      Topology topology = oneOf(List.of(Topology.MESH, Topology.LINE, Topology.SPARSE));
      var builder = Simulation.withSeed(seed).tailBytes(1L << (10 + random.nextInt(8)));
      swarm =
          (random.nextInt(4) == 0 ? builder.joiningThrough("n0") : builder.topology(topology))
              .start(names);
      restores = seed % 4 == 0;
      swarm.faults(FaultRates.allAt(0.02 + random.nextDouble() * 0.2));
      for (SimulatedNode node : swarm.nodes()) {
        // The other twins are left to fall asleep and wake.
        node.run(pond -> pond.register(IN_LOG_ORDER).spawn("a").observe(state -> {}));
        node.run(pond -> pond.swarm().onBreak(breaks::add));
        backups.put(node.name(), node.backup());
      }
    }

    void rage() {
      for (int step = 0; step < 120; step++) {
        SimulatedNode node = oneOf(swarm.nodes());
        if (!node.isRunning()) {
          node.start();
          continue;
        }
        checkHorizon(node);
        switch (random.nextInt(24)) {
          case 9 -> swarm.cutOneWay(node.name(), oneOf(swarm.nodes()).name());
          case 10 ->
              node.skewClock(
                  Duration.ofSeconds(
                      oneOf(List.of(0, 0, 0, 2, -2, 3_600, -3_600, 31_536_000, -31_536_000))));
          case 11 -> backups.put(node.name(), node.backup());
          case 12 -> {
            if (restores) restore(node);
          }
          case 0, 1 -> swarm.cutOff(node.name(), oneOf(swarm.nodes()).name());
          case 2, 3 -> swarm.heal();
          case 4 -> node.restart();
          case 5 -> cutPowerWhileWriting(node);
          case 6, 7, 8 -> assertThat(node.mismatches(oneOf(FISH), IDS)).isEmpty();
          default -> publish(node);
        }
        swarm.runFor(Duration.ofNanos((long) Math.pow(10, 4 + random.nextDouble() * 7.8)));
      }
    }

    void calm() {
      swarm.nodes().stream().filter(node -> !node.isRunning()).forEach(SimulatedNode::start);
      swarm.heal().runUntilQuiet();
    }

    /** It never retreats, not even in a power cut. */
    private void checkHorizon(SimulatedNode node) {
      Horizon now = node.pond().swarm().horizon();
      assertThat(now.max(horizons.getOrDefault(node.name(), Horizon.NONE))).isEqualTo(now);
      horizons.put(node.name(), now);
    }

    /** What only this node held is lost with its disk. */
    private void restore(SimulatedNode node) {
      node.stop();
      node.restore(backups.get(node.name())).start();
      horizons.remove(node.name());
      acknowledged.removeIf(
          event ->
              swarm.nodes().stream().noneMatch(holder -> holder.pond().offsets().contains(event)));
    }

    private void publish(SimulatedNode node) {
      var batch = new ArrayList<NewEvent>();
      for (int i = random.nextInt(3); i >= 0; i--) {
        Tags<JournalFish.Change> tags = JOURNAL.withId(oneOf(IDS)).and(JOURNAL.id(oneOf(IDS)));
        batch.add(
            switch (random.nextInt(30)) {
              case 0 -> tags.event(new Cleared());
              case 1 -> Tags.named(tags.names()).event("not a change");
              default -> tags.event(new Added(entries++));
            });
      }
      // Few keys, so that cut-off nodes often accept the same one.
      List<NewEvent> events =
          random.nextInt(4) == 0 ? List.of(batch.get(0).withKey("k" + random.nextInt(8))) : batch;
      var unused = node.pond().publish(events).thenAccept(acknowledged::addAll);
    }

    /** No peer may hold an event that its author has lost. */
    private void cutPowerWhileWriting(SimulatedNode node) {
      String author = node.pond().nodeId();
      publish(node);
      swarm.runFor(Duration.ofNanos(random.nextInt(150_000)));
      node.cutPower();
      swarm.runFor(Duration.ofSeconds(1));
      node.start();
      if (restores) return;
      OffsetMap kept = node.pond().offsets();
      for (SimulatedNode peer : swarm.nodes()) {
        if (!peer.isRunning()) continue;
        assertThat(
                peer.storedEvents().map(event -> event.meta()).filter(meta -> meta.isFrom(author)))
            .allMatch(kept::contains);
      }
    }

    private <T> T oneOf(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
