package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.replication.Transport;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A directory that never changes: the peers that the settings name. */
record NamedPeers(Set<String> addressesToDial) implements Transport.Directory {
  static NamedPeers of(List<HostPort> peers) {
    return new NamedPeers(peers.stream().map(HostPort::toString).collect(Collectors.toSet()));
  }

  @Override
  public boolean isNamed(String address) {
    return true;
  }

  @Override
  public void discovered(String nodeId, String address) {}
}
