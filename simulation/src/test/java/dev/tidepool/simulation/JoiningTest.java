package dev.tidepool.simulation;

import static dev.tidepool.simulation.Journals.add;
import static dev.tidepool.simulation.Journals.assertAllHold;
import static dev.tidepool.simulation.Journals.assertSettledEverywhere;
import static dev.tidepool.simulation.Journals.entriesOn;
import static dev.tidepool.simulation.Journals.holdingBack;
import static dev.tidepool.simulation.Journals.isSettledOn;
import static dev.tidepool.simulation.Journals.names;
import static dev.tidepool.simulation.Journals.seenFrom;
import static dev.tidepool.simulation.Journals.statusOn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.SwarmStatus.Reach;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JoiningTest {
  @Test
  void twoNewNodesThatMeetOnlyEachOtherWaitForTheSwarm() {
    Simulation swarm = Simulation.withSeed(1).start("a", "b");
    Metadata old = add(swarm, "a", 1);
    swarm.runUntilQuiet();
    List<SimulatedNode> devices = List.of(swarm.add("x", "a"), swarm.add("y", "x"));
    swarm.cutOff("x", "y");
    devices.forEach(SimulatedNode::start);
    add(swarm, "x", 2);
    swarm.runFor(Duration.ofMinutes(1));

    assertThat(isSettledOn(swarm, "y", old, Order.LOG)).isFalse();
    assertThat(seenFrom(swarm, "y", "x").problems())
        .singleElement()
        .asString()
        .contains("until a has answered");

    assertSettledEverywhere(swarm.heal().runUntilQuiet(), old);
    assertThat(statusOn(swarm, "x").breaks() + statusOn(swarm, "y").breaks()).isZero();
    assertThat(seenFrom(swarm, "y", "x").problems()).isEmpty();
  }

  @Test
  void aNewNodeWhoseNamedPeerIsGoneSettlesOnceTheSwarmFindsIt() {
    Simulation swarm = Simulation.withSeed(1).start("a", "b");
    swarm.add("gone");
    SimulatedNode device = swarm.add("x", "gone");
    Disk member = swarm.node("b").backup();
    swarm.node("b").stop();
    swarm.add("b2", "a", "x").restore(member).start();
    device.start();

    Metadata event = add(swarm.runFor(Duration.ofSeconds(5)), "x", 1);

    assertSettledEverywhere(swarm.runFor(Duration.ofSeconds(5)), event);
  }

  @Test
  void nodesLearnEachOtherFromOnePeerAndRememberThemWhenItIsGone() {
    Simulation swarm = Simulation.withSeed(1).joiningThrough("hub").start("hub", "a", "b", "c");
    assertThat(swarm.nodes()).allMatch(node -> linksOf(node) == 3);
    swarm.nodes().forEach(SimulatedNode::stop);
    for (String name : List.of("a", "b", "c")) swarm.node(name).start();
    add(swarm, "a", 1);
    assertAllHold(swarm.runFor(Duration.ofSeconds(3)), 1);
    assertThat(holdingBack(swarm, "b")).containsExactly("hub");
  }

  @Test
  void nodesThatCanReachOnlyTheHubKeepTheirLinksToIt() {
    Topology star =
        (nodes, random) ->
            nodes.stream().skip(1).map(node -> new Topology.Pair("n0", node)).toList();
    Simulation swarm = Simulation.withSeed(1).topology(star).joiningThrough("n0").start(names(15));
    Metadata event = add(swarm, "n7", 1);
    assertSettledEverywhere(swarm.runUntilQuiet(), event);
    assertThat(linksOf(swarm.node("n0"))).isEqualTo(14);
  }

  @Test
  void aHundredNodesKeepFewLinksAndConvergeAfterASplitIntoTenIslands() {
    List<String> names = names(100);
    Simulation swarm = Simulation.withSeed(1).joiningThrough("n0").start(names);
    assertThat(swarm.nodes()).allSatisfy(node -> assertThat(linksOf(node)).isBetween(3L, 6L));

    for (int island = 0; island < 10; island++)
      swarm.cutOff(names.subList(10 * island, 10 * island + 10));
    for (int i = 0; i < 100; i++) add(swarm, names.get(i), i);
    swarm.runFor(Duration.ofMinutes(1));
    for (int i = 0; i < 100; i++) {
      assertThat(entriesOn(swarm, names.get(i)))
          .as("each island has found its own links")
          .isEqualTo(IntStream.range(i / 10 * 10, i / 10 * 10 + 10).boxed().toList());
    }
    assertThat(swarm.nodes()).allSatisfy(node -> assertThat(linksOf(node)).isLessThanOrEqualTo(9));

    swarm.heal().runFor(Duration.ofSeconds(3));
    assertAllHold(swarm, IntStream.range(0, 100).boxed().toArray(Integer[]::new));
    Metadata last = add(swarm, "n42", 100);
    assertSettledEverywhere(swarm.runUntilQuiet(), last);
    assertThat(swarm.nodes())
        .allSatisfy(
            node -> {
              assertThat(linksOf(node)).isBetween(3L, 6L);
              assertThat(node.pond().swarm().status().breaks()).isZero();
            });
  }

  private static long linksOf(SimulatedNode node) {
    return node.pond().swarm().status().members().stream()
        .filter(member -> member.reach() == Reach.LINKED)
        .count();
  }
}
