package dev.tidepool.simulation;

import static dev.tidepool.simulation.JournalFish.JOURNAL;
import static dev.tidepool.simulation.Journals.ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Delivery;
import dev.tidepool.DurableConsumer;
import dev.tidepool.NewEvent;
import dev.tidepool.Order;
import dev.tidepool.Pond;
import dev.tidepool.Twin;
import dev.tidepool.simulation.JournalFish.Added;
import dev.tidepool.simulation.JournalFish.Change;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/** What apps are shown as settled during partitions and crashes, held against the final fold. */
class SettledPropertiesTest {
  /** An app on one node, and all that it was shown in all of its runs. */
  private static final class Witness {
    final List<List<Integer>> current = new ArrayList<>();
    final List<List<Integer>> settled = new ArrayList<>();
    final List<Delivery<Change>> deliveries = new ArrayList<>();

    void start(Pond pond, JournalFish fish) {
      Twin<List<Integer>> twin = pond.register(fish).spawn(ID);
      twin.observe(current::add);
      twin.observeSettled(settled::add);
      pond.consumers()
          .start(DurableConsumer.ofSettled("export", JOURNAL).in(fish.order()), deliveries::add);
    }
  }

  @Property(tries = 40, seed = "3", shrinking = ShrinkingMode.OFF)
  void whatIsSettledOnlyMovesForwardAlongTheFinalFold(@ForAll long seed, @ForAll Order order) {
    var random = new Random(seed);
    var fish = new JournalFish(order);
    Simulation swarm =
        Simulation.withSeed(seed)
            .topology(random.nextBoolean() ? Topology.MESH : Topology.LINE)
            .start(Journals.names(2 + random.nextInt(3)));
    var witnesses = new ArrayList<Witness>();
    for (SimulatedNode node : swarm.nodes()) {
      var witness = new Witness();
      node.run(pond -> witness.start(pond, fish));
      witnesses.add(witness);
    }

    swarm.faults(FaultRates.allAt(random.nextDouble() * 0.1));
    for (int step = 0; step < 100; step++) takeStep(swarm, step, random);
    Statistics.label("settled amid faults")
        .collect(witnesses.stream().anyMatch(witness -> witness.deliveries.size() > 10))
        .coverage(runs -> runs.check(true).percentage(share -> share > 50));
    for (SimulatedNode node : swarm.nodes()) if (!node.isRunning()) node.start();
    swarm.heal().runFor(Duration.ofMinutes(1)).runUntilQuiet();

    assertThat(swarm.mismatches(fish, List.of(ID))).isEmpty();
    List<Integer> all = swarm.statesOf(fish, ID).get(0);
    for (Witness witness : witnesses) {
      assertThat(witness.settled).allMatch(state -> isStartOf(all, state)).endsWith(all);
      assertThat(witness.settled).extracting(List::size).isSorted();
      assertThat(witness.deliveries).noneMatch(Delivery::isLate);
      // A power cut repeats the latest deliveries.
      assertThat(witness.deliveries.stream().distinct())
          .map(delivery -> delivery.event().payload())
          .isEqualTo(all.stream().map(Added::new).toList());
      Statistics.label("current state undone")
          .collect(witness.current.stream().anyMatch(state -> !isStartOf(all, state)))
          .coverage(nodes -> nodes.check(true).percentage(share -> share > 50));
    }
  }

  private static void takeStep(Simulation swarm, int entry, Random random) {
    SimulatedNode node = swarm.nodes().get(random.nextInt(swarm.nodes().size()));
    if (!node.isRunning()) node.start();
    switch (random.nextInt(16)) {
      case 0, 1 -> swarm.cutOff(node.name());
      case 2, 3 -> swarm.heal();
      case 4 -> node.stop();
      case 5 -> node.cutPower();
      case 6 -> node.skewClock(Duration.ofSeconds(random.nextInt(-3, 4)));
      default -> {
        NewEvent event = JOURNAL.withId(ID).event(new Added(entry));
        boolean keyed = random.nextInt(4) == 0;
        var unused = node.pond().publish(keyed ? event.withKey("k" + entry / 10) : event);
      }
    }
    swarm.runFor(Duration.ofMillis(1L << random.nextInt(13)));
  }

  private static boolean isStartOf(List<Integer> all, List<Integer> state) {
    return state.size() <= all.size() && all.subList(0, state.size()).equals(state);
  }
}
