package dev.tidepool.simulation;

import static dev.tidepool.simulation.JournalFish.IN_LOG_ORDER;
import static dev.tidepool.simulation.JournalFish.JOURNAL;
import static dev.tidepool.twins.MachineFish.MACHINE;
import static dev.tidepool.twins.RobotFish.ROBOT;
import static dev.tidepool.twins.WorkpieceFish.WORKPIECE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.Event;
import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.TimeTravel;
import dev.tidepool.Where;
import dev.tidepool.simulation.JournalFish.Added;
import dev.tidepool.twins.Machine;
import dev.tidepool.twins.MachineEvent;
import dev.tidepool.twins.MachineFish;
import dev.tidepool.twins.Result;
import dev.tidepool.twins.Robot;
import dev.tidepool.twins.RobotEvent.Assigned;
import dev.tidepool.twins.RobotFish;
import dev.tidepool.twins.Workpiece;
import dev.tidepool.twins.WorkpieceEvent.Machined;
import dev.tidepool.twins.WorkpieceEvent.Packaged;
import dev.tidepool.twins.WorkpieceFish;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private final WorkpieceFish workpieces = new WorkpieceFish();
  private final Simulation line = Simulation.withSeed(7).start("machine", "robot", "office");

  @Test
  void aLateMachinedMakesTheEarlyPackagedCount() {
    var travels = new ArrayList<TimeTravel<Workpiece>>();
    line.pond("office").register(workpieces).spawn("4711").onTimeTravel(travels::add);
    line.cutOff("machine");
    line.pond("machine").publish(WORKPIECE.withId("4711"), new Machined("m1", Result.GOOD)).join();
    line.runFor(Duration.ofMinutes(5));
    line.pond("robot").publish(WORKPIECE.withId("4711"), new Packaged("r1")).join();
    line.runUntilQuiet();
    assertThat(line.statesOf(workpieces, "4711"))
        .containsExactly(
            new Workpiece.Machined("m1"), new Workpiece.Fresh(), new Workpiece.Fresh());

    line.heal().runUntilQuiet();
    assertThat(line.statesOf(workpieces, "4711")).containsOnly(new Workpiece.Packaged("m1", "r1"));
    assertThat(travels).hasSize(1);
    assertThat(travels.get(0).revived().get(0).payload()).isEqualTo(new Packaged("r1"));
  }

  @Test
  void theLaterOfTwoCutOffDispatchersLearnsThatItsMissionWasUndone() {
    var robots = new RobotFish();
    var undone = new ArrayList<Event<?>>();
    line.pond("office").register(robots).spawn("r1").onTimeTravel(t -> undone.addAll(t.undone()));
    line.cutOff("office");
    line.pond("machine").publish(ROBOT.withId("r1"), new Assigned("a", "dock")).join();
    line.pond("office").publish(ROBOT.withId("r1"), new Assigned("b", "store")).join();
    line.runUntilQuiet().heal().runUntilQuiet();
    assertThat(line.statesOf(robots, "r1"))
        .containsOnly(new Robot(null, new Robot.Mission("a", "dock"), 0));
    assertThat(undone).hasSize(1);
    assertThat(undone.get(0).payload()).isEqualTo(new Assigned("b", "store"));
  }

  @Test
  void aYearPassesOnTheClockThatStampsEvents() {
    var machines = new MachineFish();
    line.pond("machine").publish(MACHINE.withId("m1"), new MachineEvent.Started()).join();
    line.runFor(Duration.ofDays(365));
    var piece = WORKPIECE.withId("1").and(MACHINE.id("m1"));
    line.pond("machine").publish(piece, new Machined("m1", Result.SCRAP)).join();
    Machine machine = line.runUntilQuiet().node("office").stateOf(machines, "m1");
    assertThat(machine.counters()).isEqualTo(new Machine.Counters(0, 1, 0));
    assertThat(machine.availability().running().toDays()).isEqualTo(365);
    assertThat(line.mismatches(machines, List.of("m1"))).isEmpty();
  }

  @Test
  void anAppThatBlocksInItsCallbacksRunsUnchangedAndAgainAfterARestart() {
    line.node("robot")
        .run(
            pond ->
                pond.subscribe(
                    WORKPIECE,
                    event -> {
                      if (!(event.payload() instanceof Machined)) return;
                      String id = WORKPIECE.idIn(event.meta()).orElseThrow();
                      pond.publish(WORKPIECE.withId(id).event(new Packaged("r1")).withKey(id))
                          .join();
                    }));
    for (String id : List.of("1", "2")) {
      line.pond("machine").publish(WORKPIECE.withId(id), new Machined("m1", Result.GOOD)).join();
      line.runUntilQuiet();
      assertThat(line.statesOf(workpieces, id)).containsOnly(new Workpiece.Packaged("m1", "r1"));
      line.node("robot").restart();
    }
  }

  @Test
  void aPublishThatIsRetriedAcrossAPartitionCountsOnce() {
    line.cutOff("robot");
    for (String node : List.of("machine", "robot", "robot")) {
      line.pond(node).publish(JOURNAL.withId("j").event(new Added(1)).withKey("once")).join();
    }
    assertThat(line.runUntilQuiet().statesOf(IN_LOG_ORDER, "j")).containsOnly(List.of(1));
    assertThat(line.heal().runUntilQuiet().statesOf(IN_LOG_ORDER, "j")).containsOnly(List.of(1));
    assertThat(line.pond("office").offsets().eventCount()).isEqualTo(2);
  }

  @Test
  void aPowerCutLosesWhatWasNotSyncedAndNoPeerHasIt() {
    line.pond("machine").publish(JOURNAL.withId("j"), new Added(1)).join();
    CompletableFuture<Metadata> torn =
        line.pond("machine").publish(JOURNAL.withId("j"), new Added(2));
    line.node("machine").cutPower();
    assertThatThrownBy(() -> line.pond("machine")).hasMessageContaining("is off");
    line.node("machine").start();
    assertThatThrownBy(torn::join).isInstanceOf(RuntimeException.class);
    assertThat(line.runUntilQuiet().statesOf(IN_LOG_ORDER, "j"))
        .hasSize(3)
        .containsOnly(List.of(1));
  }

  @Test
  void eventsTravelAlongALineAndNoFurtherThanACut() {
    Simulation relay = Simulation.withSeed(1).topology(Topology.LINE).start("a", "b", "c", "d");
    relay.cutOff("c").pond("a").publish(JOURNAL.withId("j"), new Added(1)).join();
    assertThat(relay.runUntilQuiet().statesOf(IN_LOG_ORDER, "j"))
        .containsExactly(List.of(1), List.of(1), List.of(), List.of());
    assertThat(relay.heal().runUntilQuiet().statesOf(IN_LOG_ORDER, "j")).containsOnly(List.of(1));
  }

  @Test
  void aWaitThatCanNeverEndFailsInsteadOfHanging() {
    assertThatThrownBy(() -> line.await(new CompletableFuture<>()))
        .hasMessageContaining("still not complete");
  }

  @Test
  void theCheckFindsANodeThatLacksAnEvent() {
    line.cutOff("office").pond("robot").publish(JOURNAL.withId("j"), new Added(1)).join();
    assertThat(line.runUntilQuiet().mismatches(IN_LOG_ORDER, List.of("j")))
        .containsExactly(new Mismatch<>("office", "j", List.of(1), List.of()));
    assertThat(line.node("office").mismatches(IN_LOG_ORDER, List.of("j"))).isEmpty();
  }

  @Test
  void theCheckFindsATwinThatIsNotTheFoldOfItsEvents() {
    var impure =
        new Fish<Integer, JournalFish.Change>() {
          private int calls;

          @Override
          public FishType type() {
            return FishType.of("impure", 1);
          }

          @Override
          public Where<JournalFish.Change> where(String id) {
            return JOURNAL.withId(id);
          }

          @Override
          public Integer initialState(String id) {
            return 0;
          }

          @Override
          public Integer onEvent(Integer state, JournalFish.Change event, Metadata meta) {
            return ++calls;
          }
        };
    line.pond("robot").publish(JOURNAL.withId("j"), new Added(1)).join();
    assertThat(line.node("robot").mismatches(impure, List.of("j"))).hasSize(1);
  }
}
