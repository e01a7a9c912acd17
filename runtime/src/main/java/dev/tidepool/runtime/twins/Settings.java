package dev.tidepool.runtime.twins;

import dev.tidepool.Selection;
import dev.tidepool.runtime.horizon.Enrolment;
import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * A node's settings.
 *
 * @param appId stamped on every event that the node publishes
 * @param sleepAfter an unobserved twin sleeps when nobody has asked it for this long, or up to
 *     twice that
 * @param reducerTimeout a twin fails when one call to its fish or a command takes longer
 * @param enrolment how the node stands on the roster
 */
public record Settings(
    String appId, Duration sleepAfter, Duration reducerTimeout, Enrolment enrolment) {
  public static final Settings DEFAULTS =
      new Settings(
          "dev.tidepool.app", Duration.ofSeconds(30), Duration.ofSeconds(10), Enrolment.ALONE);

  public Settings {
    appId = new Selection.FromApp(appId).appId();
    checkPositive("sleepAfter", sleepAfter);
    checkPositive("reducerTimeout", reducerTimeout);
  }

  public Settings withAppId(String id) {
    return new Settings(id, sleepAfter, reducerTimeout, enrolment);
  }

  public Settings withSleepAfter(Duration idle) {
    return new Settings(appId, idle, reducerTimeout, enrolment);
  }

  public Settings withReducerTimeout(Duration limit) {
    return new Settings(appId, sleepAfter, limit, enrolment);
  }

  public Settings withEnrolment(UnaryOperator<Enrolment> change) {
    return new Settings(appId, sleepAfter, reducerTimeout, change.apply(enrolment));
  }

  private static void checkPositive(String name, Duration value) {
    if (value.isNegative() || value.isZero()) {
      throw new IllegalArgumentException(
          "%s must be above zero, and is %s.".formatted(name, value));
    }
  }
}
