package dev.tidepool.twins;

/** What a robot reports, and what it is told. */
public sealed interface RobotEvent {
  record Moved(double x, double y) implements RobotEvent {
    public Moved {
      if (!Double.isFinite(x) || !Double.isFinite(y)) {
        throw new IllegalArgumentException("A position needs finite numbers for \"x\" and \"y\".");
      }
    }
  }

  record Assigned(String mission, String destination) implements RobotEvent {
    public Assigned {
      Fields.required(mission, "mission");
      Fields.required(destination, "destination");
    }
  }

  record Completed(String mission) implements RobotEvent {
    public Completed {
      Fields.required(mission, "mission");
    }
  }

  record Aborted(String mission) implements RobotEvent {
    public Aborted {
      Fields.required(mission, "mission");
    }
  }
}
