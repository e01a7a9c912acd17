package dev.tidepool.node.lan;

import static dev.tidepool.node.processes.Programs.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.node.Run;
import dev.tidepool.node.http.SelfSigned;
import dev.tidepool.node.processes.NodeProcess;
import dev.tidepool.node.processes.Production;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test a bridge, to which it adds hosts. {@code .ci/lan} starts these tests in an empty
 * network namespace, so the bridge leads nowhere. The addresses are those reserved for examples,
 * and no host has a default route.
 */
@Tag("lan")
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnLan {
  static final String LAN = "192.0.2.";
  static final String BEHIND_NAT = "198.51.100.";
  static final String SPARE_IP = LAN + 9;

  @TempDir static Path home;
  private static SelfSigned tls;

  final Production production = new Production();
  private final List<Host> hosts = new ArrayList<>();
  private final List<NodeProcess> nodes = new ArrayList<>();

  @BeforeAll
  static void makeKeys() throws Exception {
    assertThat(NetworkInterface.networkInterfaces().map(NetworkInterface::getName))
        .as("the interfaces of this namespace. Run these tests with .ci/lan")
        .containsExactly("lo");
    Run.tidepool("keygen", home.resolve("swarm.key").toString());
    Stream<String> ips =
        IntStream.rangeClosed(1, 9).boxed().flatMap(n -> Stream.of(LAN + n, BEHIND_NAT + n));
    tls = new SelfSigned(home, ips.toList());
  }

  @BeforeEach
  void makeBridge() {
    run("ip link add name lan address 02:00:00:00:00:01 type bridge mcast_snooping 0");
    run("ip address add %s254/24 dev lan".formatted(LAN));
    run("ip link set lan up");
  }

  @AfterEach
  void removeAll() {
    nodes.forEach(NodeProcess::close);
    hosts.forEach(Host::remove);
    run("ip link del lan");
  }

  Host host(String name) {
    Host host = unplugged(name, LAN);
    run("ip link set dev %s master lan up".formatted(name));
    return host;
  }

  Host unplugged(String name, String network) {
    var host = new Host(name, network + (hosts.size() + 1));
    hosts.add(host);
    return host;
  }

  /** A node with the swarm's key, and with TLS and a secret for the test's calls. Not started. */
  NodeProcess nodeOn(Host host) throws IOException {
    Path data = Files.createDirectories(folderOf(host));
    Run issued =
        Run.tidepool(
            "secret", "issue", "dev.tidepool.cli", "--operator", "--data", data.toString());
    Path secret = Files.writeString(home.resolve(host.name + ".secret"), issued.out());
    NodeProcess node =
        new NodeProcess(host.name, data, "ip", "netns", "exec", host.name)
            .with("--key", home.resolve("swarm.key").toString())
            .with("--http", "0.0.0.0:4454")
            .with("--tls-cert", tls.certificateFile)
            .with("--tls-key", tls.keyFile)
            .calledWith("--node", host.ip() + ":4454")
            .calledWith("--trust", tls.certificateFile)
            .calledWith("--secret-file", secret.toString());
    nodes.add(node);
    return node;
  }

  NodeProcess listenerOn(Host host) throws IOException {
    return nodeOn(host).with("--listen", host.swarmAddress());
  }

  static Path folderOf(Host host) {
    return home.resolve(host.name);
  }

  /** Each publishes, and all come to agree. */
  void exchange(int steps, NodeProcess... nodes) {
    for (NodeProcess node : nodes) production.publish(node, steps);
    production.awaitAgreement(nodes);
  }
}
