package dev.tidepool.twins;

import java.time.Instant;
import java.util.List;

/**
 * The way that a case took.
 *
 * @param route immutable, and in the order of the steps' times
 */
public record Case(List<Step> route) {
  public record Step(String activity, String device, Instant time) {}

  public Case {
    route = Route.of(route);
  }
}
