package dev.tidepool.twins;

import org.jspecify.annotations.Nullable;

/**
 * Where a robot is and what it is doing.
 *
 * @param position null until the robot has reported one
 * @param mission null while the robot is free
 */
public record Robot(@Nullable Position position, @Nullable Mission mission, long completed) {
  public record Position(double x, double y) {}

  public record Mission(String id, String destination) {}

  boolean isOn(String missionId) {
    return mission != null && mission.id().equals(missionId);
  }
}
