package dev.tidepool.runtime.discovery;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A network interface, as far as discovery cares. */
record Adapter(boolean up, boolean multicast, boolean loopback, List<InetAddress> addresses) {
  static List<Adapter> ofThisMachine() throws IOException {
    var adapters = new ArrayList<Adapter>();
    for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      var addresses = new ArrayList<InetAddress>();
      // Without the scope, which means nothing on another machine.
      for (InetAddress address : Collections.list(each.getInetAddresses())) {
        addresses.add(InetAddress.getByAddress(address.getAddress()));
      }
      adapters.add(
          new Adapter(each.isUp(), each.supportsMulticast(), each.isLoopback(), addresses));
    }
    return adapters;
  }

  /** Where a node that listens on an address announces itself. */
  static List<InetAddress> addressesToAnnounce(InetAddress listening, List<Adapter> adapters) {
    return adapters.stream()
        .filter(adapter -> adapter.up && adapter.multicast && !adapter.loopback)
        .flatMap(adapter -> adapter.reaching(listening))
        .distinct()
        .toList();
  }

  /** For a wildcard, one address of each family that it covers. */
  private Stream<InetAddress> reaching(InetAddress listening) {
    if (!listening.isAnyLocalAddress()) return dialable().filter(listening::equals);
    Stream<InetAddress> ipv4 = dialable().filter(Inet4Address.class::isInstance).limit(1);
    return listening instanceof Inet4Address
        ? ipv4
        : Stream.concat(ipv4, dialable().filter(Inet6Address.class::isInstance).limit(1));
  }

  /** A link-local IPv6 address cannot be dialled without a scope. */
  private Stream<InetAddress> dialable() {
    return addresses.stream()
        .filter(address -> !address.isLoopbackAddress())
        .filter(address -> address instanceof Inet4Address || !address.isLinkLocalAddress());
  }
}
