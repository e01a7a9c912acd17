package dev.tidepool.twins;

import java.time.Instant;

/** What happens to a case: a work order, a ticket, anything that goes from station to station. */
public sealed interface CaseEvent {
  /**
   * A device did an activity.
   *
   * @param time when it did, which may be long before the event is published
   */
  record Performed(String activity, String device, Instant time) implements CaseEvent {
    public Performed {
      Fields.required(activity, "activity");
      Fields.required(device, "device");
      Fields.required(time, "time");
    }
  }
}
