package dev.tidepool.simulation;

import static dev.tidepool.simulation.JournalFish.IN_LOG_ORDER;
import static dev.tidepool.simulation.JournalFish.JOURNAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.SwarmStatus;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.replication.Traffic;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Short ways to write one journal in a simulation, and to ask about the swarm. */
final class Journals {
  static final String ID = "j";

  private Journals() {}

  static Metadata add(Simulation swarm, String node, int entry) {
    return swarm.pond(node).publish(JOURNAL.withId(ID), new JournalFish.Added(entry)).join();
  }

  static List<Integer> entriesOn(Simulation swarm, String node) {
    return swarm.node(node).stateOf(IN_LOG_ORDER, ID);
  }

  static void assertAllHold(Simulation swarm, Integer... entries) {
    assertThat(swarm.statesOf(IN_LOG_ORDER, ID)).containsOnly(List.of(entries));
    for (SimulatedNode node : swarm.nodes()) {
      if (node.isRunning()) assertThat(node.storedEvents()).hasSameSizeAs(entries);
    }
  }

  static SwarmStatus statusOn(Simulation swarm, String node) {
    return swarm.pond(node).swarm().status();
  }

  static SwarmStatus.Member seenFrom(Simulation swarm, String node, String name) {
    return statusOn(swarm, node).members().stream()
        .filter(member -> member.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  static List<String> holdingBack(Simulation swarm, String node) {
    return statusOn(swarm, node).holdingBack().stream().map(SwarmStatus.Member::name).toList();
  }

  static boolean isSettledOn(Simulation swarm, String node, Metadata event, Order order) {
    return swarm.pond(node).swarm().horizon().covers(event, order);
  }

  static void assertSettledEverywhere(Simulation swarm, Metadata event) {
    for (SimulatedNode node : swarm.nodes()) {
      if (!node.isRunning()) continue;
      for (Order order : Order.values()) {
        assertThat(isSettledOn(swarm, node.name(), event, order))
            .as("settled on %s in %s order", node.name(), order)
            .isTrue();
      }
    }
  }

  static long total(Simulation swarm, ToLongFunction<Traffic> count) {
    return swarm.nodes().stream()
        .mapToLong(node -> count.applyAsLong(((Node) node.pond()).links().traffic()))
        .sum();
  }

  static List<String> names(int count) {
    return IntStream.range(0, count).mapToObj(i -> "n" + i).toList();
  }
}
