package dev.tidepool.runtime.horizon;

import dev.tidepool.Horizon;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of one node. */
final class Member {
  final String nodeId;
  Fact.@Nullable Profile profile;
  Fact.@Nullable Promise promise;
  Fact.@Nullable Standing standing;

  /** The floor of the last promise that counted. */
  Horizon promised = Horizon.NONE;

  /** Whether the node writes nothing, and all that it once wrote is here. */
  boolean silent;

  /** The oldest promise that does not count yet. Under steady load the latest never would. */
  private Fact.@Nullable Promise waiting;

  Member(String nodeId) {
    this.nodeId = nodeId;
  }

  String name() {
    return profile == null ? Enrolment.shortId(nodeId) : profile.traits().name();
  }

  List<String> links() {
    return profile == null ? List.of() : profile.traits().links();
  }

  boolean isRetired() {
    return standing != null && standing.isRetired();
  }

  void onPromise(Fact.Promise latest) {
    promise = latest;
    silent &= latest.readOnly();
    // Once the node's other streams have changed, a log may never again be as the old one says.
    if (waiting == null
        || !waiting.stream().equals(latest.stream())
        || waiting.otherStreams() != latest.otherStreams()) {
      waiting = latest;
    }
  }

  /** Counts the promises whose events have arrived. */
  void count(Authors authors) {
    Fact.Promise latest = promise;
    if (waiting == null || latest == null || !authors.holdEndsOf(waiting)) return;
    promised = promised.max(waiting.floor());
    waiting = latest;
    if (!authors.holdEndsOf(latest)) return;
    promised = promised.max(latest.floor());
    silent = latest.readOnly();
    waiting = null;
  }

  /** How far this member lets the horizon go; null for any distance. */
  @Nullable Horizon limit(Authors authors) {
    if (standing == null || !standing.isRetired()) return silent ? null : promised;
    return authors.eventsOf(nodeId) < standing.events() ? Horizon.NONE : null;
  }
}
