package dev.tidepool.twins;

import static dev.tidepool.twins.WorkpieceFish.WORKPIECE;

import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.Tag;
import dev.tidepool.Where;
import dev.tidepool.twins.Machine.Availability;
import dev.tidepool.twins.Machine.Counters;
import dev.tidepool.twins.Machine.Status;
import java.time.Duration;

/** Follows a machine's own events, and counts the workpieces whose {@code machined} mentions it. */
public final class MachineFish implements Fish<Machine, FactoryEvent> {
  public static final Tag<MachineEvent> MACHINE = Tag.of("machine", MachineEvent.class);

  @Override
  public FishType type() {
    return FishType.of("machine", 1);
  }

  @Override
  public Where<FactoryEvent> where(String id) {
    return Where.anyOf(MACHINE.withId(id), WORKPIECE.and(MACHINE.id(id)));
  }

  @Override
  public Machine initialState(String id) {
    return new Machine(
        new Status.Stopped(),
        new Counters(0, 0, 0),
        new Availability(Duration.ZERO, Duration.ZERO, null));
  }

  @Override
  public Machine onEvent(Machine machine, FactoryEvent event, Metadata meta) {
    Status status = statusAfter(machine.status(), event);
    Counters counters = machine.counters();
    if (event instanceof WorkpieceEvent.Machined machined) {
      counters = counters.withPiece(machined.result());
    } else if (status.equals(machine.status())) {
      return machine;
    } else if (status instanceof Status.Down) {
      counters = counters.withBreakdown();
    }
    return new Machine(
        status, counters, machine.availability().countedTo(meta.timestamp(), machine.status()));
  }

  private static Status statusAfter(Status status, FactoryEvent event) {
    // A machine that runs has been repaired, whether or not anyone said so.
    if (event instanceof MachineEvent.Started) return new Status.Running();
    if (status instanceof Status.Down) {
      return event instanceof MachineEvent.Repaired ? new Status.Stopped() : status;
    }
    if (event instanceof MachineEvent.BrokeDown fault) return new Status.Down(fault.reason());
    return event instanceof MachineEvent.Stopped ? new Status.Stopped() : status;
  }
}
