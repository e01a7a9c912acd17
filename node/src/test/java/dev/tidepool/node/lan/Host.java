package dev.tidepool.node.lan;

import static dev.tidepool.node.processes.Programs.run;

import dev.tidepool.node.http.TestNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A network namespace with one interface, {@code eth0}, and a firewall. */
final class Host {
  final String name;
  private String ip;

  /** The other end of its cable is left in the caller's namespace, under the host's name. */
  Host(String name, String ip) {
    this.name = name;
    this.ip = ip;
    run("ip netns add " + name);
    run("ip link add name %s type veth peer name eth0 netns %s".formatted(name, name));
    exec("ip link set lo up");
    exec("ip address add %s/24 dev eth0".formatted(ip));
    exec("ip link set eth0 up");
    exec("nft add table ip faults");
    exec("nft add chain ip faults input { type filter hook prerouting priority -450 ; }");
  }

  String ip() {
    return ip;
  }

  String swarmAddress() {
    return ip + ":4001";
  }

  String exec(String command) {
    return run("ip netns exec %s %s".formatted(name, command));
  }

  void moveTo(String newIp) {
    exec("ip address del %s/24 dev eth0".formatted(ip));
    exec("ip address add %s/24 dev eth0".formatted(newIp));
    ip = newIp;
  }

  /** Drops the arriving datagrams that match. HTTP goes on, so that a test can watch. */
  void drop(String label, String match) {
    exec("nft add counter ip faults " + label);
    exec(
        "nft add rule ip faults input ip protocol udp %s counter name %s drop"
            .formatted(match, label));
  }

  void stopHearing(String label, List<Host> others) {
    drop(
        label, others.stream().map(Host::ip).collect(Collectors.joining(",", "ip saddr { ", " }")));
  }

  /** Ends all dropping, and tells how many datagrams were dropped under each label. */
  Map<String, Long> heal() {
    exec("nft flush chain ip faults input");
    return TestNode.parse(exec("nft --json reset counters table ip faults"))
        .findValues("counter")
        .stream()
        .collect(
            Collectors.toMap(
                counter -> counter.get("name").asText(),
                counter -> counter.get("packets").asLong()));
  }

  void remove() {
    exec("ip link del eth0");
    run("ip netns del " + name);
  }
}
