package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.replication.Joining;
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
 * @param onlyNamedPeers whether it dials no address that it has learnt or discovered
 */
public record SwarmSettings(
    SwarmKey key,
    @Nullable Path keyFile,
    @Nullable HostPort listen,
    List<HostPort> peers,
    boolean onlyNamedPeers) {
  public SwarmSettings {
    peers = peers.stream().distinct().toList();
  }

  Supplier<SwarmKey> currentKey(Clock clock, Problems problems) {
    return keyFile == null ? () -> key : new KeyFile(keyFile, key, clock, problems);
  }

  boolean usesMdnsAt(HostPort bound) {
    return listen != null && !onlyNamedPeers && !bound.resolve().getAddress().isLoopbackAddress();
  }

  Joining joiningAt(HostPort bound) {
    boolean dialable = listen != null && !bound.resolve().getAddress().isAnyLocalAddress();
    return new Joining(
        listen != null,
        dialable ? bound.toString() : null,
        peers.stream().map(HostPort::toString).toList(),
        onlyNamedPeers);
  }
}
