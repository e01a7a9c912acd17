package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.replication.SwarmKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a node takes part in a swarm.
 *
 * @param listen null if it only dials, and answers nobody
 */
public record SwarmSettings(SwarmKey key, @Nullable HostPort listen, List<HostPort> peers) {
  public SwarmSettings {
    peers = peers.stream().distinct().toList();
  }
}
