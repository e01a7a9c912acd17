package dev.tidepool.runtime.discovery;

import dev.tidepool.runtime.security.SwarmKey;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of itself in its TXT record. The swarm key vouches for it, which tells swarms
 * apart and keeps strangers from having nodes dial addresses of their choice.
 */
record Announcement(String nodeId, String address) {
  private static final String NODE = "node";
  private static final String ADDRESS = "address";
  private static final String PROOFS = "proofs";

  /**
   * Null unless its author has a secret in common with this key.
   *
   * @param property gives a property's value, or null
   */
  static @Nullable Announcement read(Function<String, @Nullable String> property, SwarmKey key) {
    String nodeId = property.apply(NODE);
    String address = property.apply(ADDRESS);
    String proofs = property.apply(PROOFS);
    if (nodeId == null || address == null || proofs == null) return null;
    var announcement = new Announcement(nodeId, address);
    return announcement.proofs(key).stream().anyMatch(proofs::contains) ? announcement : null;
  }

  Map<String, String> properties(SwarmKey key) {
    return Map.of(NODE, nodeId, ADDRESS, address, PROOFS, String.join(",", proofs(key)));
  }

  private List<String> proofs(SwarmKey key) {
    return key.vouchFor(nodeId + " listens on " + address);
  }
}
