package dev.tidepool.runtime.horizon;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a node stands on the roster.
 *
 * @param inSwarm whether it has a swarm key, and so settles nothing before it has met a peer
 * @param name null for the start of its id
 * @param expected the names of nodes that are on the roster before they have joined
 * @param keepsRoster false only in a simulation that has no use for the horizon
 */
public record Enrolment(
    boolean inSwarm,
    @Nullable String name,
    List<String> expected,
    boolean readOnly,
    boolean keepsRoster) {
  public static final Enrolment ALONE = new Enrolment(false, null, List.of(), false, true);

  private static final int MAX_NAME_LENGTH = 100;
  private static final int SHORT_ID_LENGTH = 8;

  public Enrolment {
    if (name != null) check(name);
    expected = List.copyOf(expected);
    expected.forEach(Enrolment::check);
  }

  public Enrolment joiningSwarm() {
    return new Enrolment(true, name, expected, readOnly, keepsRoster);
  }

  public Enrolment named(String newName) {
    return new Enrolment(inSwarm, requireNonNull(newName), expected, readOnly, keepsRoster);
  }

  public Enrolment expecting(List<String> names) {
    return new Enrolment(
        inSwarm,
        name,
        Stream.concat(expected.stream(), names.stream()).toList(),
        readOnly,
        keepsRoster);
  }

  public Enrolment onlyReading() {
    return new Enrolment(inSwarm, name, expected, true, keepsRoster);
  }

  /**
   * Nothing then settles. Each event would otherwise draw a promise from every node to every other.
   */
  public Enrolment withoutRoster() {
    return new Enrolment(inSwarm, name, expected, readOnly, false);
  }

  String nameOf(String nodeId) {
    return name == null ? shortId(nodeId) : name;
  }

  static String shortId(String nodeId) {
    return nodeId.substring(0, Math.min(nodeId.length(), SHORT_ID_LENGTH));
  }

  public static void check(String name) {
    if (name.isBlank()
        || name.length() > MAX_NAME_LENGTH
        || name.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "A node's name has 1 to %d characters, not all blank, and no control characters."
              .formatted(MAX_NAME_LENGTH));
    }
  }
}
