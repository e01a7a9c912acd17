package dev.tidepool.runtime.horizon;

import dev.tidepool.Horizon;
import dev.tidepool.SwarmStatus.FishReport;
import dev.tidepool.runtime.log.Identity;
import java.util.List;

/**
 * Something about one member that the whole swarm is told. Each node keeps the latest fact of each
 * kind and subject, and passes changes on in the order in which it learnt them. So whoever hears a
 * promise knows every member that its author knew.
 */
public sealed interface Fact {
  /** A node's id or, for a node that has not joined, its name. */
  String subject();

  /** Whether this replaces an earlier fact of the same kind and subject. */
  boolean replaces(Fact other);

  /** What a node says of itself. */
  sealed interface Statement extends Fact {
    /** The stream of the run that says it. */
    String stream();

    long version();

    @Override
    default String subject() {
      return Identity.authorOf(stream());
    }

    @Override
    default boolean replaces(Fact other) {
      var old = (Statement) other;
      return version() != old.version()
          ? version() > old.version()
          : stream().compareTo(old.stream()) > 0;
    }
  }

  /**
   * Past the end of this stream, and of the node's other streams, its events will be at or above
   * the floor.
   *
   * @param otherStreams the digest of those others, of which there may be thousands
   * @param readOnly whether there will be no events at all
   * @param awaitedMicros the time up to which the node last asked the others to promise
   * @param eventsHeld the size of the node's log
   */
  record Promise(
      String stream,
      long version,
      long end,
      long otherStreams,
      Horizon floor,
      boolean readOnly,
      long awaitedMicros,
      long eventsHeld)
      implements Statement {}

  /**
   * What a run of a node says of itself.
   *
   * @param startedMicros when the run began
   * @param rival the stream of the last other run with the same node id that it heard from, or
   *     empty
   */
  record Profile(String stream, long version, long startedMicros, String rival, Traits traits)
      implements Statement {}

  /**
   * What changes seldom about a node.
   *
   * @param links the ids of the nodes that it is linked to
   * @param skewSeconds how far its clock is ahead of those that outvote it, or 0
   */
  record Traits(
      String name,
      List<String> addresses,
      List<String> links,
      long skewSeconds,
      List<FishReport> fish,
      List<String> problems) {}

  /**
   * What an operator has decided about a node.
   *
   * @param byName whether the subject is a name, which is expected to join
   * @param turns counts the decisions, and is odd while the node is retired
   * @param events how many of a retired node's events are known to exist. Nothing settles on a node
   *     that holds fewer, since no promise covers them any more
   */
  record Standing(String subject, boolean byName, long turns, long events) implements Fact {
    boolean isRetired() {
      return turns % 2 == 1;
    }

    @Override
    public boolean replaces(Fact other) {
      var old = (Standing) other;
      return turns != old.turns ? turns > old.turns : events > old.events;
    }
  }
}
