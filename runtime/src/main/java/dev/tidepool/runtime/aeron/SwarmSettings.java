package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.security.KeyFile;
import dev.tidepool.runtime.security.SwarmKey;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a node takes part in a swarm.
 *
 * @param keyFile where the key came from, if the node is to follow changes of it
 * @param listen null if it only dials, and answers nobody
 */
public record SwarmSettings(
    SwarmKey key, @Nullable Path keyFile, @Nullable HostPort listen, List<HostPort> peers) {
  public SwarmSettings {
    peers = peers.stream().distinct().toList();
  }

  Supplier<SwarmKey> currentKey(Clock clock, Problems problems) {
    return keyFile == null ? () -> key : new KeyFile(keyFile, key, clock, problems);
  }
}
