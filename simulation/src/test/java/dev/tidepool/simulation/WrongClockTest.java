package dev.tidepool.simulation;

import static dev.tidepool.simulation.Journals.add;
import static dev.tidepool.simulation.Journals.assertAllHold;
import static dev.tidepool.simulation.Journals.assertSettledEverywhere;
import static dev.tidepool.simulation.Journals.seenFrom;
import static dev.tidepool.simulation.Journals.statusOn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Metadata;
import dev.tidepool.Swarm;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrongClockTest {
  private static final Duration YEAR = Duration.ofDays(365);

  @Test
  void aNewcomerWhoseClockIsALittleBehindStaysAboveWhatHasSettled() {
    Simulation pair = Simulation.withSeed(1).start("hub", "office");
    Metadata first = add(pair, "hub", 1);
    assertSettledEverywhere(pair.runUntilQuiet(), first);
    pair.add("tablet", "hub").skewClock(Duration.ofSeconds(-4)).start();
    pair.runFor(Duration.ofSeconds(2));

    Metadata event = add(pair, "tablet", 2);

    assertSettledEverywhere(pair.runUntilQuiet(), event);
    assertThat(statusOn(pair, "hub").breaks()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1})
  void s8_aNodeThatItsPeersOutvoteUsesTheirTimeAndIsNamed(int sign) {
    // The tablet has one link, so the hub must vouch for the third clock.
    Simulation line =
        Simulation.withSeed(1).topology(Topology.LINE).start("tablet", "hub", "office");
    line.node("tablet").stop();
    line.node("tablet").skewClock(YEAR.multipliedBy(sign)).start();
    line.runUntilQuiet();

    add(line, "office", 1);
    line.runUntilQuiet();
    Metadata event = add(line, "tablet", 2);
    assertThat(event.timestamp()).isBetween(line.now().minusSeconds(1), line.now().plusSeconds(1));
    assertSettledEverywhere(line.runUntilQuiet(), event);
    assertAllHold(line, 1, 2);
    for (String viewer : List.of("tablet", "hub", "office")) {
      assertThat(statusOn(line, viewer).members())
          .filteredOn(member -> !member.problems().isEmpty())
          .singleElement()
          .satisfies(
              member -> {
                assertThat(member.name()).isEqualTo("tablet");
                assertThat(member.problems())
                    .singleElement()
                    .asString()
                    .contains(sign > 0 ? "365 days ahead" : "365 days behind");
              });
    }

    line.cutOff("tablet").runFor(Duration.ofHours(1));
    assertThat(add(line, "tablet", 3).timestamp())
        .isBetween(line.now().minusSeconds(1), line.now().plusSeconds(1));
    line.node("tablet").skewClock(Duration.ZERO);
    line.heal().runUntilQuiet();
    assertThat(seenFrom(line, "office", "tablet").problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1})
  void s8_withNobodyToOutvoteItNothingIsLostAndCausePrecedesEffect(int sign) {
    Simulation pair = Simulation.withSeed(1).start("tablet", "hub");
    pair.node("tablet").skewClock(YEAR.multipliedBy(sign));
    for (int entry = 0; entry < 4; entry++) {
      add(pair, entry % 2 == 0 ? "tablet" : "hub", entry);
      pair.runUntilQuiet();
    }
    assertAllHold(pair, 0, 1, 2, 3);
    assertThat(seenFrom(pair, "hub", "tablet").problems())
        .singleElement()
        .asString()
        .contains("365 days");
    assertThat(pair.pond("tablet").swarm().horizon().time()).isBeforeOrEqualTo(pair.now());

    // It has promised no time that it must now keep to.
    pair.node("tablet").skewClock(Duration.ZERO);
    pair.runUntilQuiet();
    Metadata mended = add(pair, "tablet", 4);
    assertThat(mended.timestamp()).isBetween(pair.now().minusSeconds(1), pair.now());
    assertSettledEverywhere(pair.runUntilQuiet(), mended);
    assertThat(statusOn(pair, "hub").breaks() + statusOn(pair, "tablet").breaks()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1})
  void s7_aClockThatIsSteppedByAnHourChangesNothing(int sign) {
    Simulation swarm = Simulation.withSeed(1).start("a", "b", "c");
    swarm.node("a").skewClock(Duration.ofHours(sign));
    Metadata event = add(swarm, "a", 1);
    assertThat(event.timestamp())
        .isBetween(swarm.now().minusSeconds(1), swarm.now().plusSeconds(1));
    assertSettledEverywhere(swarm.runUntilQuiet(), event);
  }

  @Test
  void aNodeThatIsAloneDoesNotPromiseASuddenJumpButBelievesOneThatLasts() {
    Simulation one = Simulation.withSeed(1).start("solo");
    Swarm swarm = one.pond("solo").swarm();
    swarm.whenSettled(one.now()).join();
    one.node("solo").skewClock(YEAR);
    add(one, "solo", 1);
    one.runFor(Duration.ofMinutes(5)).node("solo").skewClock(Duration.ZERO);
    assertThat(add(one, "solo", 2).timestamp()).isBeforeOrEqualTo(one.now());

    one.runUntilQuiet().node("solo").skewClock(Duration.ofDays(1));
    assertThat(swarm.whenSettled(one.now().plus(Duration.ofDays(1))).join().time())
        .isAfter(one.now());
  }
}
