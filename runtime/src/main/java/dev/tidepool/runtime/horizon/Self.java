package dev.tidepool.runtime.horizon;

import dev.tidepool.Horizon;
import dev.tidepool.SwarmStatus.FishReport;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.log.Identity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of itself, and what it makes of statements in its name that it did not make.
 * Those come from an earlier run that a restore made it forget, or from a clone. Only a clone can
 * answer, which tells the two apart.
 */
final class Self {
  private final Identity identity;
  private final Enrolment enrolment;
  private final long startedMicros;
  private long version;
  private String rival = "";
  private boolean cloned;
  private Fact.@Nullable Profile profile;

  List<String> addresses = List.of();
  List<String> links = List.of();
  List<FishReport> fish = List.of();
  long awaitedMicros;

  Self(Identity identity, Enrolment enrolment, long startedMicros, Member lastRun) {
    this.identity = identity;
    this.enrolment = enrolment;
    this.startedMicros = startedMicros;
    if (lastRun.promise != null) version = lastRun.promise.version();
    if (lastRun.profile != null) version = Math.max(version, lastRun.profile.version());
  }

  boolean isImpersonatedBy(Fact.Statement statement) {
    return statement.subject().equals(identity.nodeId())
        && !statement.stream().equals(identity.stream());
  }

  /** Makes sure that this run's next statements replace the other's. */
  void outdo(Fact.Statement other) {
    version = Math.max(version, other.version());
    if (!(other instanceof Fact.Profile theirs)) return;
    rival = theirs.stream();
    profile = null;
    boolean younger =
        startedMicros != theirs.startedMicros()
            ? startedMicros > theirs.startedMicros()
            : identity.stream().compareTo(rival) > 0;
    cloned |= younger && theirs.rival().equals(identity.stream());
  }

  /** Whether a run that began earlier is alive under the same node id. */
  boolean isClone() {
    return cloned;
  }

  void tookNewId() {
    cloned = false;
    rival = "";
    profile = null;
  }

  Fact.Traits traits(SwarmClock clock, Problems problems) {
    return new Fact.Traits(
        enrolment.nameOf(identity.nodeId()),
        addresses,
        links,
        Math.round(clock.skewMicros() / 1e6),
        fish,
        problems.conditions());
  }

  /** Null if the last one still holds. */
  Fact.@Nullable Profile newProfile(Fact.Traits traits) {
    if (profile != null && profile.traits().equals(traits)) return null;
    profile = new Fact.Profile(identity.stream(), ++version, startedMicros, rival, traits);
    return profile;
  }

  Fact.Promise promise(long end, Authors authors, Horizon floor, long eventsHeld) {
    String stream = identity.stream();
    return new Fact.Promise(
        stream,
        ++version,
        end,
        authors.digestBeside(stream),
        floor,
        enrolment.readOnly(),
        awaitedMicros,
        eventsHeld);
  }
}
