package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.horizon.Ground;
import java.time.Duration;
import java.util.List;

/**
 * Whether a node has found the swarm that it was sent to. Two new nodes that only meet each other
 * must not settle, since the swarm's whole history would then arrive too late.
 */
final class Introduction {
  private static final String TOPIC = "introduction";

  /** When a swarm is switched on, the named peer is often not the first to answer. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final List<String> named;
  private final Ground on;
  private volatile boolean made;
  private boolean hasMetOthers;

  Introduction(List<String> named, Ground on) {
    this.named = named;
    this.on = on;
    made = named.isEmpty() || on.settled().hasBegun();
  }

  boolean isMade() {
    return made;
  }

  /** To be called once the roster has heard of the members that the link's other end knows. */
  void onMet(Transport.Link link, boolean hasSettled) {
    if (made) return;
    String dialled = link.dialled();
    made = hasSettled || (dialled != null && named.contains(dialled));
    if (made) report();
    else if (!hasMetOthers) on.timer().accept(PATIENCE, this::report);
    hasMetOthers = true;
  }

  private synchronized void report() {
    on.problems()
        .set(
            TOPIC,
            made
                ? null
                : "This node is new, and nothing settles until %s has answered it. If that peer is gone, start the node without it."
                    .formatted(String.join(" or ", named)));
  }
}
