package dev.tidepool.twins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.twins.Machine.Counters;
import dev.tidepool.twins.Machine.Status;
import dev.tidepool.twins.MachineEvent.BrokeDown;
import dev.tidepool.twins.MachineEvent.Repaired;
import dev.tidepool.twins.MachineEvent.Started;
import dev.tidepool.twins.MachineEvent.Stopped;
import dev.tidepool.twins.WorkpieceEvent.Machined;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MachineFishTest {
  private final Story<Machine, FactoryEvent> machine = new Story<>(new MachineFish());

  @Test
  void availabilityCountsBreakdownsButNotPlannedStops() {
    assertThat(machine.state().availability().share()).isEmpty();
    machine.atMinute(10).then(new Started()).atMinute(70).then(new Stopped());
    machine.atMinute(500).then(new Started()).atMinute(530).then(new BrokeDown("spindle"));
    machine.atMinute(560).then(new Repaired());
    assertThat(machine.state().availability().running()).isEqualTo(Duration.ofMinutes(90));
    assertThat(machine.state().availability().share()).hasValue(0.75);
    assertThat(machine.state().status()).isEqualTo(new Status.Stopped());
  }

  @Test
  void aBreakdownLastsUntilTheMachineIsRepairedOrStarted() {
    machine.then(new BrokeDown("spindle")).then(new BrokeDown("coolant")).then(new Stopped());
    assertThat(machine.state().status()).isEqualTo(new Status.Down("spindle"));
    machine.then(new Started()).then(new Repaired());
    assertThat(machine.state().status()).isEqualTo(new Status.Running());
    assertThat(machine.state().counters().breakdowns()).isEqualTo(1);
  }

  @Test
  void countsThePiecesThatMentionIt() {
    machine.then(new Machined("1", Result.GOOD)).then(new Machined("1", Result.GOOD));
    machine.then(new Machined("1", Result.SCRAP)).then(new WorkpieceEvent.Packaged("r1"));
    assertThat(machine.state().counters()).isEqualTo(new Counters(2, 1, 0));
    assertThat(new MachineFish().where("1"))
        .hasToString("'machine' & 'machine:1' | 'workpiece' & 'machine:1'");
  }

  @Test
  void aClockThatIsBehindCountsNoTimeTwice() {
    machine.then(new Started()).atMinute(10).then(new Machined("1", Result.GOOD));
    machine.atMinute(5).then(new Machined("1", Result.GOOD)).atMinute(20).then(new Stopped());
    assertThat(machine.state().availability().running()).isEqualTo(Duration.ofMinutes(20));
  }
}
