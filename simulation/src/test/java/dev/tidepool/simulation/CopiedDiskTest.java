package dev.tidepool.simulation;

import static dev.tidepool.simulation.Journals.add;
import static dev.tidepool.simulation.Journals.assertAllHold;
import static dev.tidepool.simulation.Journals.assertSettledEverywhere;
import static dev.tidepool.simulation.Journals.isSettledOn;
import static dev.tidepool.simulation.Journals.names;
import static dev.tidepool.simulation.Journals.statusOn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Event;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.SwarmStatus;
import dev.tidepool.Tags;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopiedDiskTest {
  @Test
  void s1_whatARestoredNodeHasLostDoesNotComeTooLateFromAThird() {
    Simulation swarm = Simulation.withSeed(1).start("a", "b", "c");
    Disk backup = swarm.node("a").backup();
    swarm.cutOff("b");
    var random = new Random(1);
    for (int i = 0; i < 40; i++)
      swarm
          .pond("a")
          .publish(Tags.named("bulk").event(random.longs(4_000).boxed().toList()))
          .join();
    swarm.runFor(Duration.ofSeconds(10)).node("a").stop();
    swarm.heal().cutOff("c").node("a").restore(backup).start();
    Metadata later = add(swarm.runFor(Duration.ofSeconds(10)), "b", 1);

    swarm.runFor(Duration.ofSeconds(10)).faults(new FaultRates(1, 0, 0, 0, Duration.ofMillis(200)));
    swarm.heal().runUntilQuiet();

    assertSettledEverywhere(swarm, later);
    assertThat(statusOn(swarm, "b").breaks()).isZero();
  }

  private final Simulation line =
      Simulation.withSeed(1).topology(Topology.LINE).start("a", "b", "c");

  @Test
  void s1_aRestoredNodeThatPublishesAloneEndsWithTheOldAndTheNew() {
    SimulatedNode a = line.node("a");
    String id = a.pond().nodeId();
    add(line, "a", 1);
    Disk backup = a.backup();
    add(line, "a", 2);
    a.restart();
    add(line, "a", 3);
    line.runUntilQuiet().cutOff("a");
    a.stop();
    a.restore(backup).start();
    Metadata alone = add(line, "a", 4);
    line.runFor(Duration.ofMinutes(1)).heal().runUntilQuiet();

    assertAllHold(line, 1, 2, 3, 4);
    assertThat(a.pond().nodeId()).isEqualTo(id);
    assertSettledEverywhere(line, alone);
    assertThat(line.nodes()).allMatch(node -> node.pond().swarm().status().breaks() == 0);
  }

  @Test
  void s1_aRestoredNodeThatIsInterruptedDoesNotSettlePastItsLostEvents() {
    SimulatedNode a = line.node("a");
    Disk backup = a.backup();
    var random = new Random(1);
    for (int i = 0; i < 40; i++) {
      List<Long> noise = random.longs(4_000).boxed().toList();
      a.pond().publish(Tags.named(List.of("bulk")).event(noise)).join();
    }
    Metadata last = add(line, "a", 1);
    line.runUntilQuiet();
    a.stop();
    line.faults(new FaultRates(1, 0, 0, 0, Duration.ofMillis(200)));
    a.restore(backup).start();
    while (a.pond().offsets().eventCount() == 0) line.runFor(Duration.ofMillis(10));
    line.cutOff("a");
    add(line, "a", 2);
    line.runFor(Duration.ofMinutes(1));
    assertThat(a.pond().offsets().eventCount()).isLessThan(41);
    assertThat(isSettledOn(line, "a", last, Order.LOG)).isFalse();

    assertSettledEverywhere(line.heal().runUntilQuiet(), last);
    assertThat(statusOn(line, "a").breaks()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "c"})
  void s2_aCloneThatMeetsItsOriginalTakesANewId(String firstPeer) {
    String id = line.pond("a").nodeId();
    add(line, "a", 1);
    SimulatedNode clone = line.add("copy", firstPeer).restore(line.node("a").backup());
    line.cutOff("copy");
    clone.start();
    add(line, "copy", 2);
    add(line, "a", 3);
    assertThat(clone.pond().nodeId()).isEqualTo(id);
    line.heal().runUntilQuiet();

    String newId = clone.pond().nodeId();
    assertThat(newId).isNotEqualTo(id).hasSameSizeAs(id);
    assertThat(line.pond("a").nodeId()).isEqualTo(id);
    Metadata own = add(line, "copy", 4);
    line.runUntilQuiet();
    Metadata last = add(line, "a", 5);
    assertThat(own.isFrom(newId)).isTrue();
    assertAllHold(line.runUntilQuiet(), 1, 2, 3, 4, 5);
    assertSettledEverywhere(line, last);
    assertThat(statusOn(line, "b").members())
        .extracting(SwarmStatus.Member::name)
        .containsExactly("b", "a", "c", "copy");
    assertThat(clone.pond().query(JournalFish.JOURNAL.local()).map(Event::meta))
        .contains(own)
        .doesNotContain(last);
    clone.restart();
    assertThat(clone.pond().nodeId()).isEqualTo(newId);
  }

  @Test
  void s2_manyClonesOfOneImageAllEndWithIdsOfTheirOwn() {
    Disk image = line.node("a").backup();
    for (String name : names(6)) line.add(name, "b").restore(image).start();
    for (int i = 0; i < 6; i++) add(line, "n" + i, i);
    line.runUntilQuiet();
    assertThat(line.nodes()).extracting(node -> node.pond().nodeId()).doesNotHaveDuplicates();
    assertThat(statusOn(line, "c").members()).hasSize(9);
    Metadata last = add(line, "c", 6);
    assertSettledEverywhere(line.runUntilQuiet(), last);
    assertAllHold(line, 0, 1, 2, 3, 4, 5, 6);
  }

  @Test
  void s2_aWipedDeviceGetsItsOldEventsBackAndItsOldSelfCanBeRetiredByName() {
    add(line, "c", 1);
    line.runUntilQuiet().node("c").stop();
    line.node("c").wipe().start();
    Metadata event = add(line, "c", 2);
    assertAllHold(line.runUntilQuiet(), 1, 2);
    assertThat(statusOn(line, "a").holdingBack())
        .singleElement()
        .satisfies(
            old -> assertThat(old.problems()).singleElement().asString().contains("same name"));

    assertThat(line.pond("a").swarm().retire("c").join().nodeId())
        .isPresent()
        .get()
        .isNotEqualTo(line.pond("c").nodeId());
    assertSettledEverywhere(line.runUntilQuiet(), event);
  }
}
