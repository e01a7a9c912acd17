package dev.tidepool.node.serve;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags of {@code node}. They stay text here, and are checked together with the file's. */
final class NodeOptions {
  @Spec @Nullable CommandSpec spec;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The node's folder. It is made if need be.")
  @Nullable String data;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "What the whole swarm calls this node. Default: the start of its id.")
  @Nullable String name;

  @Option(
      names = "--http",
      paramLabel = "HOST:PORT",
      description =
          "Where to serve the API. Default: 127.0.0.1:4454. Any address but loopback needs TLS and secrets.")
  @Nullable String http;

  @Option(names = "--key", paramLabel = "FILE", description = "The swarm's key, from keygen.")
  @Nullable String key;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "The UDP address at which other nodes can dial this one.")
  @Nullable String listen;

  @Option(
      names = "--peer",
      paramLabel = "HOST:PORT",
      description = "A node to dial. Repeatable. Naming it on one side is enough.")
  List<String> peers = new ArrayList<>();

  @Option(
      names = "--only-named-peers",
      description = "Dials no node that it has learned of or found on the LAN.")
  boolean onlyNamedPeers;

  @Option(
      names = "--expect",
      paramLabel = "NAME",
      description = "A node that has yet to join. Nothing settles without it. Repeatable.")
  List<String> expected = new ArrayList<>();

  @Option(
      names = "--read-only",
      description = "Refuses to publish, so that the swarm never waits for this node.")
  boolean readOnly;

  @Option(names = "--twins", paramLabel = "JAR", description = "A jar with more fish. Repeatable.")
  List<String> twins = new ArrayList<>();

  @Option(names = "--tls-cert", paramLabel = "FILE", description = "The certificate chain, as PEM.")
  @Nullable String tlsCert;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, as PEM.")
  @Nullable String tlsKey;

  @Option(names = "--require-secrets", description = "Asks apps for their secret on loopback too.")
  boolean requireSecrets;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      description = "Another name that callers know this node by. Repeatable.")
  List<String> hosts = new ArrayList<>();

  @Option(
      names = "--allow-origin",
      paramLabel = "ORIGIN",
      description = "Lets in web pages from there, such as http://localhost:3000. Repeatable.")
  List<String> origins = new ArrayList<>();

  @Option(
      names = "--max-subscriptions",
      paramLabel = "N",
      description = "How many queries, subscriptions and sockets may be open. Default: 10000.")
  @Nullable String maxSubscriptions;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Settings in HOCON. A flag beats the file.")
  @Nullable Path config;

  GivenSettings given() {
    var flags = new EnumMap<Setting, List<String>>(Setting.class);
    for (Setting setting : Setting.values()) {
      OptionSpec option = requireNonNull(spec).findOption(setting.flag);
      if (!option.stringValues().isEmpty()) flags.put(setting, option.stringValues());
    }
    return new GivenSettings(flags, config);
  }
}
