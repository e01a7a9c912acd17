package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.horizon.Settled;
import dev.tidepool.runtime.host.Problems;
import java.util.List;

/**
 * Whether a node has found the swarm that it was sent to. Two new nodes that only meet each other
 * must not settle, since the swarm's whole history would then arrive too late.
 */
final class Introduction {
  private static final String TOPIC = "introduction";

  private final List<String> named;
  private final Problems problems;
  private boolean made;

  Introduction(List<String> named, Settled settled, Problems problems) {
    this.named = named;
    this.problems = problems;
    made = named.isEmpty() || settled.hasBegun();
  }

  boolean isMade() {
    return made;
  }

  /** To be called once the roster has heard of the members that the link's other end knows. */
  void onMet(Transport.Link link, boolean hasSettled) {
    if (made) return;
    String dialled = link.dialled();
    made = hasSettled || (dialled != null && named.contains(dialled));
    problems.set(
        TOPIC,
        made
            ? null
            : "This node is new, and nothing settles until %s has answered it. If that peer is gone, start the node without it."
                .formatted(String.join(" or ", named)));
  }
}
