package dev.tidepool.node.lan;

import static dev.tidepool.node.processes.NodeProcess.start;
import static dev.tidepool.node.processes.Production.PATIENCE;
import static dev.tidepool.node.processes.Programs.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidepool.node.processes.NodeProcess;
import dev.tidepool.node.processes.Production;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Joining and staying joined on the networks that factories have. */
class NetworksTest extends OnLan {
  @Test
  void onALanTheKeyAloneIsEnough() throws IOException {
    NodeProcess lathe = listenerOn(host("lathe"));
    NodeProcess saw = nodeOn(host("saw")).with("--listen", "0.0.0.0:4001");
    start(lathe, saw);

    exchange(10, lathe, saw);
  }

  @Test
  void fromOnePeerTheOthersAreLearnedAndRemembered() throws IOException {
    List<Host> hosts = List.of(host("gate"), host("drill"), host("oven"));
    hosts.forEach(host -> host.drop("mdns", "udp dport 5353"));
    NodeProcess gate = listenerOn(hosts.get(0));
    NodeProcess drill = listenerOn(hosts.get(1)).with("--peer", hosts.get(0).swarmAddress());
    NodeProcess oven = listenerOn(hosts.get(2)).with("--peer", hosts.get(0).swarmAddress());
    start(gate, drill, oven);
    exchange(10, gate, drill, oven);
    await().atMost(PATIENCE).until(() -> drill.reachOf(oven.id()).equals("linked"));

    // The roster is on disk before anything settles under it.
    Production.awaitSettled(drill, oven);
    Stream.of(gate, drill, oven).forEach(NodeProcess::kill);
    start(drill, oven);

    exchange(10, drill, oven);
  }

  @Test
  void s10ADeviceBehindNatDialsAHubAndEventsFlowBothWays() throws IOException {
    Host outside = host("hub");
    Host router = host("router");
    Host inside = unplugged("truck", BEHIND_NAT);
    run("ip link set dev truck netns router");
    router.exec("ip address add %s254/24 dev truck".formatted(BEHIND_NAT));
    router.exec("ip link set dev truck up");
    router.exec("sysctl net.ipv4.ip_forward=1");
    router.exec("nft add table ip nat");
    router.exec("nft add chain ip nat out { type nat hook postrouting priority srcnat ; }");
    router.exec("nft add rule ip nat out oifname eth0 masquerade random");
    inside.exec("ip route add %s0/24 via %s254".formatted(LAN, BEHIND_NAT));
    // Only the test has a route to the inside.
    run("ip route add %s0/24 via %s".formatted(BEHIND_NAT, router.ip()));
    NodeProcess hub = listenerOn(outside);
    NodeProcess truck = listenerOn(inside).with("--peer", outside.swarmAddress());
    start(hub, truck);

    exchange(1_000, hub, truck);
    Production.awaitSettled(hub, truck);
    assertThat(hub.client().get("/node/status").at("/peers/0/address").asText())
        .isEqualTo(router.ip());
  }

  @Test
  void s10APathOf1280BytesThatDropsFragmentsAndAFifthOfAllIsEnough() throws IOException {
    List<Host> hosts = List.of(host("near"), host("far"));
    for (Host host : hosts) {
      // Senders believe in 1,500 bytes, and are never told otherwise.
      host.drop("large", "ip length > 1280");
      host.drop("large", "ip frag-off & 0x3fff != 0");
      host.drop("lost", "numgen random mod 100 < 20");
    }
    NodeProcess near = listenerOn(hosts.get(0));
    NodeProcess far = nodeOn(hosts.get(1)).with("--peer", hosts.get(0).swarmAddress());
    start(near, far);

    exchange(5_000, near, far);
    for (Host host : hosts) {
      Map<String, Long> dropped = host.heal();
      assertThat(dropped.get("large")).isZero();
      assertThat(dropped.get("lost")).isPositive();
    }
  }

  @Test
  void s7ANodeWhoseAddressChangesSyncsAgainWithoutARestart() throws IOException {
    Host fixed = host("dock");
    Host roaming = host("cart");
    NodeProcess dock = listenerOn(fixed);
    NodeProcess cart =
        nodeOn(roaming).with("--listen", "0.0.0.0:4001").with("--peer", fixed.swarmAddress());
    start(dock, cart);
    exchange(10, dock, cart);

    roaming.moveTo(SPARE_IP);
    cart.calledWith("--node", SPARE_IP + ":4454");

    exchange(10, dock, cart);
  }
}
