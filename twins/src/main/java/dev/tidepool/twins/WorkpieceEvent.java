package dev.tidepool.twins;

/** What happens to a workpiece. */
public sealed interface WorkpieceEvent extends FactoryEvent {
  record Machined(String machine, Result result) implements WorkpieceEvent {
    public Machined {
      Fields.required(machine, "machine");
      Fields.required(result, "result");
    }
  }

  record Packaged(String packager) implements WorkpieceEvent {
    public Packaged {
      Fields.required(packager, "packager");
    }
  }
}
