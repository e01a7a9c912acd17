package dev.tidepool.simulation;

import static dev.tidepool.simulation.Journals.add;
import static dev.tidepool.simulation.Journals.assertAllHold;
import static dev.tidepool.simulation.Journals.assertSettledEverywhere;
import static dev.tidepool.simulation.Journals.entriesOn;
import static dev.tidepool.simulation.Journals.holdingBack;
import static dev.tidepool.simulation.Journals.isSettledOn;
import static dev.tidepool.simulation.Journals.seenFrom;
import static dev.tidepool.simulation.Journals.statusOn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.Horizon;
import dev.tidepool.HorizonBreak;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Swarm;
import dev.tidepool.SwarmStatus;
import dev.tidepool.SwarmStatus.Reach;
import dev.tidepool.SwarmStatus.Role;
import dev.tidepool.Tags;
import dev.tidepool.runtime.twins.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class HorizonTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private final Simulation line =
      Simulation.withSeed(1).topology(Topology.LINE).start("a", "b", "c");

  @Test
  void anEventSettlesWithinASecondThroughARelay() {
    Metadata event = add(line, "a", 1);
    assertThat(isSettledOn(line, "a", event, Order.LOG)).isFalse();
    line.runFor(Duration.ofSeconds(1));
    assertSettledEverywhere(line, event);
    assertThat(holdingBack(line, "a")).isEmpty();
  }

  @Test
  void aNodeThatIsAwayHoldsTheHorizonBackAndIsNamed() {
    line.cutOff("c");
    Metadata hidden = add(line, "c", 1);
    line.runFor(MINUTE);
    Metadata later = add(line, "a", 2);
    var settled = line.pond("a").swarm().whenSettled(later);
    line.runFor(Duration.ofDays(7));
    assertThat(settled).isNotDone();
    assertThat(isSettledOn(line, "a", hidden, Order.LOG)).isFalse();
    assertThat(holdingBack(line, "a")).containsExactly("c");
    assertThat(seenFrom(line, "a", "c"))
        .returns(Reach.UNREACHABLE, SwarmStatus.Member::reach)
        .returns(1L, SwarmStatus.Member::lag);

    line.heal();
    settled.join();
    assertThat(entriesOn(line, "a")).containsExactly(1, 2);
    assertThat(seenFrom(line, "a", "c").reach()).isEqualTo(Reach.RELAYED);
    assertThat(statusOn(line, "a").breaks()).isZero();
  }

  @Test
  void retiringReleasesTheHorizonAndWhatTheNodeWroteIsFoldedAndReported() {
    var breaks = new ArrayList<HorizonBreak>();
    line.pond("a").swarm().onBreak(breaks::add);
    line.cutOff("c");
    Metadata hidden = add(line, "c", 1);
    line.runFor(MINUTE);
    Metadata later = add(line, "a", 2);
    assertThat(line.pond("b").swarm().retire("c").join().role()).isEqualTo(Role.RETIRED);
    line.node("b").cutPower();
    line.node("b").start();
    line.pond("a").swarm().whenSettled(later).join();

    line.heal().runUntilQuiet();
    assertAllHold(line, 1, 2);
    assertThat(breaks)
        .singleElement()
        .returns(hidden, HorizonBreak::first)
        .returns(1L, HorizonBreak::events);
    assertThat(seenFrom(line, "c", "c").role()).isEqualTo(Role.RETIRED);

    line.pond("a").swarm().reinstate("c").join();
    line.runUntilQuiet().cutOff("c");
    Metadata last = add(line, "a", 3);
    line.runFor(MINUTE);
    assertThat(isSettledOn(line, "a", last, Order.LOG)).isFalse();
  }

  @Test
  void aNameThatIsUnknownIsRefusedWithThoseThatAreKnown() {
    assertThatThrownBy(() -> line.pond("a").swarm().retire("d"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("No node is called \"d\". There are: a, b, c.");
  }

  @Test
  void aNewcomerSettlesNothingBeforeItHoldsTheEventsOfTheRetired() {
    for (int i = 0; i < 200; i++)
      line.pond("c").publish(Tags.named(List.of("bulk")).event("x".repeat(20_000) + i)).join();
    line.runUntilQuiet();
    line.node("c").stop();
    line.pond("a").swarm().retire("c").join();
    Metadata last = add(line, "a", 1);
    line.runUntilQuiet();

    line.faults(new FaultRates(1, 0, 0, 0, Duration.ofMillis(400)));
    line.add("d", "a").start();
    line.add("e", "d").start();
    line.pond("e").swarm().whenSettled(last).join();
    assertThat(line.pond("e").offsets().eventCount()).isEqualTo(201);
    assertThat(statusOn(line, "d").breaks() + statusOn(line, "e").breaks()).isZero();
  }

  @Test
  void aNewcomerSettlesNothingUntilItHasMetAPeerAndItsEarlierEventsAreABreak() {
    line.add("d", "c").start();
    line.cutOff("d");
    Metadata early = add(line, "d", 1);
    line.runFor(MINUTE);
    assertThat(line.pond("d").swarm().horizon()).isEqualTo(Horizon.NONE);
    line.pond("a").swarm().whenSettled(add(line, "a", 2)).join();

    line.heal().runUntilQuiet();
    assertAllHold(line, 1, 2);
    assertThat(statusOn(line, "a").lastBreak().orElseThrow().first()).isEqualTo(early);
    assertThat(statusOn(line, "d").breaks()).isZero();
  }

  @Test
  void aNodeThatWasNamedInAdvanceCannotBreakTheHorizon() {
    Simulation plant =
        Simulation.withSeed(2)
            .settings(
                Settings.DEFAULTS.withEnrolment(enrolment -> enrolment.expecting(List.of("press"))))
            .start("a", "b");
    plant.add("press", "a").start();
    plant.cutOff("press");
    add(plant, "press", 1);
    plant.runFor(MINUTE);
    Metadata later = add(plant, "a", 2);
    plant.runFor(MINUTE);
    assertThat(holdingBack(plant, "b")).containsExactly("press");
    assertThat(seenFrom(plant, "b", "press").role()).isEqualTo(Role.EXPECTED);

    plant.heal().runUntilQuiet();
    assertSettledEverywhere(plant, later);
    assertThat(statusOn(plant, "b").breaks()).isZero();
    assertThat(statusOn(plant, "b").members()).hasSize(3);
  }

  @Test
  void aReadOnlyNodeCannotPublishAndHoldsNothingBack() {
    line.add("screen", "c").readOnly().start();
    line.runUntilQuiet();
    assertThatThrownBy(() -> add(line, "screen", 1)).hasMessageContaining("read-only");
    line.node("screen").stop();
    Metadata event = add(line, "a", 1);
    assertSettledEverywhere(line.runUntilQuiet(), event);
    assertThat(seenFrom(line, "a", "screen").role()).isEqualTo(Role.READ_ONLY);
    line.node("screen").start();
    assertSettledEverywhere(line.runUntilQuiet(), event);
  }

  @Test
  void timeSettlesInAQuietSwarmWhenSomebodyWaitsForIt() {
    Instant due = line.now().plus(Duration.ofHours(2));
    assertThat(line.runFor(Duration.ofMinutes(90)).pond("a").swarm().horizon().time())
        .isBefore(due.minus(Duration.ofMinutes(110)));
    assertThat(line.pond("a").swarm().whenSettled(due).join().time()).isAfterOrEqualTo(due);
    assertThat(line.now()).isBetween(due, due.plusSeconds(2));
  }

  @Test
  void aWaitForAnEarlierTimeDoesNotHideOneForALaterTime() {
    line.node("c").skewClock(Duration.ofSeconds(-3));
    Swarm swarm = line.runFor(MINUTE).pond("a").swarm();
    var later = swarm.whenSettled(line.now().minusMillis(1));
    var earlier = swarm.whenSettled(line.now().minusSeconds(30));
    line.runFor(Duration.ofSeconds(10));
    assertThat(earlier).isCompleted();
    assertThat(later).isCompleted();
  }

  @Test
  void aNodeThatRestartsStillPromisesTheTimeThatItWasAskedFor() {
    line.node("c").skewClock(Duration.ofSeconds(-4));
    var settled = line.runFor(MINUTE).pond("a").swarm().whenSettled(line.now());
    line.runFor(Duration.ofSeconds(1)).node("c").restart();
    line.runFor(MINUTE);
    assertThat(settled).isCompleted();
  }

  @Test
  void theOnlyWriterSettlesTimeAfterAWeekendWithNoPeerToConfirmItsClock() {
    line.add("screen", "a").readOnly().start();
    line.runUntilQuiet().pond("a").swarm().retire("b").join();
    line.pond("a").swarm().retire("c").join();
    line.cutOff("a").node("a").stop();
    line.runFor(Duration.ofDays(2)).node("a").start();
    Metadata event = add(line, "a", 1);
    assertThat(isSettledOn(line.runFor(Duration.ofMinutes(9)), "a", event, Order.TIME)).isFalse();
    assertThat(isSettledOn(line.runFor(Duration.ofMinutes(11)), "a", event, Order.TIME)).isTrue();
  }

  @Test
  void timeKeepsSettlingOnANodeThatIsAloneAndReadOnly() {
    Simulation one = Simulation.withSeed(1).start("solo");
    one.node("solo").readOnly().restart();
    for (int i = 0; i < 2; i++) {
      var settled = one.pond("solo").swarm().whenSettled(one.now());
      one.runFor(MINUTE);
      assertThat(settled).isCompleted();
    }
  }

  @Test
  void theHorizonKeepsMovingUnderSteadyLoadOnSlowLinks() {
    line.faults(new FaultRates(1, 0, 0, 0, Duration.ofMillis(300)));
    var shown = new ArrayList<Horizon>();
    line.pond("c").swarm().observeHorizon(shown::add);
    for (int i = 0; i < 600; i++) {
      add(line, "a", i);
      line.runFor(Duration.ofMillis(50));
    }
    assertThat(shown.get(shown.size() - 1).time()).isAfter(line.now().minusSeconds(4));
    assertThat(shown)
        .hasSizeGreaterThan(20)
        .isSortedAccordingTo(Comparator.comparingLong(Horizon::lamport));
  }

  @Test
  void aPromiseHoldsAcrossAPowerCutAndAClockThatIsSetBack() {
    Metadata settled = add(line, "a", 1);
    line.runUntilQuiet().cutOff("c");
    line.node("c").cutPower();
    line.node("c").skewClock(Duration.ofHours(-1)).start();
    assertThat(isSettledOn(line, "c", settled, Order.TIME)).isTrue();
    assertThat(add(line, "c", 2).timestampMicros()).isGreaterThan(settled.timestampMicros());
    line.heal().runUntilQuiet();
    assertThat(statusOn(line, "a").breaks()).isZero();
  }

  @Test
  void aNodeThatIsAloneSettlesEachEventAsItStoresIt() {
    Simulation one = Simulation.withSeed(1).start("solo");
    Metadata event = add(one, "solo", 1);
    assertThat(isSettledOn(one, "solo", event, Order.LOG)).isTrue();
    one.node("solo").cutPower();
    one.node("solo").start();
    assertThat(isSettledOn(one, "solo", event, Order.LOG)).isTrue();
    assertThat(holdingBack(one, "solo")).isEmpty();
    one.pond("solo").swarm().awaitSync(MINUTE).join();
    assertThat(one.pond("solo").swarm().whenSettled(one.now()).join().covers(event, Order.TIME))
        .isTrue();
  }

  @Test
  void waitingForSyncEndsWhenBothSidesHoldAllOrSaysWhatIsMissing() {
    line.cutOff("c").runFor(MINUTE);
    add(line, "a", 1);
    add(line, "c", 2);
    assertThatThrownBy(line.pond("c").swarm().awaitSync(Duration.ofSeconds(5))::join)
        .hasCauseInstanceOf(TimeoutException.class)
        .hasMessageContaining("no peer is linked");

    line.heal().pond("c").swarm().awaitSync(MINUTE).join();
    assertThat(line.pond("c").offsets().eventCount()).isEqualTo(2);
    assertThat(line.pond("b").offsets().eventCount()).isEqualTo(2);

    line.cutOneWay("c", "b");
    add(line, "c", 3);
    assertThatThrownBy(line.pond("c").swarm().awaitSync(Duration.ofSeconds(2))::join)
        .hasMessageContaining("b lacks 1 events");
  }

  @Test
  void closingThePondEndsAllWaits() {
    line.cutOff("a");
    Swarm swarm = line.pond("a").swarm();
    List<CompletableFuture<?>> waits =
        List.of(
            swarm.whenSettled(add(line, "a", 1)),
            swarm.whenSettled(line.now().plus(MINUTE)),
            swarm.awaitSync(MINUTE));
    line.node("a").stop();
    assertThat(waits).allMatch(CompletableFuture::isCompletedExceptionally);
  }
}
