package dev.tidepool.twins;

/** What a machine reports about itself. */
public sealed interface MachineEvent extends FactoryEvent {
  record Started() implements MachineEvent {}

  /** A planned stop, which does not count against availability. */
  record Stopped() implements MachineEvent {}

  record BrokeDown(String reason) implements MachineEvent {
    public BrokeDown {
      Fields.required(reason, "reason");
    }
  }

  record Repaired() implements MachineEvent {}
}
