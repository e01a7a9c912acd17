package dev.tidepool.node.serve;

import dev.tidepool.Fish;
import dev.tidepool.node.cli.Text;
import dev.tidepool.node.http.HttpSettings;
import dev.tidepool.node.http.Tls;
import dev.tidepool.runtime.aeron.HostPort;
import dev.tidepool.runtime.horizon.Enrolment;
import dev.tidepool.runtime.security.SwarmKey;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A node's settings, all checked before anything is written. */
record NodeSettings(
    Path data,
    Optional<String> name,
    HttpSettings http,
    boolean requireSecrets,
    Optional<Path> keyFile,
    Optional<HostPort> listen,
    List<HostPort> peers,
    boolean onlyNamedPeers,
    List<String> expected,
    boolean readOnly,
    List<Fish<?, ?>> fish) {
  private static final HostPort DEFAULT_HTTP = new HostPort("127.0.0.1", 4454);
  private static final int DEFAULT_MAX_SUBSCRIPTIONS = 10_000;

  static NodeSettings from(GivenSettings given) {
    HttpSettings http = http(given);
    boolean exposed = !http.ip().isLoopbackAddress();
    if (exposed && http.tls() == null) {
      throw given.bad(
          Setting.HTTP,
          "Other machines can reach %s, so it needs TLS. Give --tls-cert and --tls-key, or use 127.0.0.1."
              .formatted(http.address()));
    }
    boolean requireSecrets =
        given.one(Setting.REQUIRE_SECRETS, NodeSettings::truth).orElse(exposed);
    if (exposed && !requireSecrets) {
      throw given.bad(Setting.REQUIRE_SECRETS, "Only a node on loopback can do without secrets.");
    }
    Optional<HostPort> listen = given.one(Setting.LISTEN, HostPort::toListenOn);
    List<HostPort> peers = given.all(Setting.PEERS, HostPort::toDial);
    if ((listen.isPresent() || !peers.isEmpty()) && !given.has(Setting.KEY)) {
      throw given.bad(
          Setting.KEY,
          "A node that listens or has peers needs the swarm's key. Make one with \"tidepool keygen FILE\".");
    }
    var fish = new FishCatalogue();
    given.all(Setting.TWINS, given.atPath(Setting.TWINS, fish::addJar));
    return new NodeSettings(
        data(given),
        given.one(Setting.NAME, NodeSettings::nodeName),
        http,
        requireSecrets,
        given.one(Setting.KEY, given.atPath(Setting.KEY, NodeSettings::keyFile)),
        listen,
        peers,
        given.one(Setting.ONLY_NAMED_PEERS, NodeSettings::truth).orElse(false),
        given.all(Setting.EXPECTED, NodeSettings::nodeName),
        given.one(Setting.READ_ONLY, NodeSettings::truth).orElse(false),
        fish.all());
  }

  static Path data(GivenSettings given) {
    Path data =
        given
            .one(Setting.DATA, given.atPath(Setting.DATA, path -> path))
            .orElseThrow(() -> given.bad(Setting.DATA, "It must name the node's folder."));
    if (Files.exists(data) && !Files.isDirectory(data)) {
      throw given.bad(Setting.DATA, data + " is a file. Name a folder.");
    }
    return data;
  }

  private static HttpSettings http(GivenSettings given) {
    HostPort address = given.one(Setting.HTTP, HostPort::toListenOn).orElse(DEFAULT_HTTP);
    try {
      return new HttpSettings(
          address,
          InetAddress.getByName(address.host()),
          tls(given),
          Set.copyOf(given.all(Setting.ALLOWED_HOSTS, NodeSettings::host)),
          Set.copyOf(given.all(Setting.ALLOWED_ORIGINS, NodeSettings::origin)),
          given
              .one(Setting.MAX_SUBSCRIPTIONS, NodeSettings::count)
              .orElse(DEFAULT_MAX_SUBSCRIPTIONS));
    } catch (UnknownHostException e) {
      throw given.bad(Setting.HTTP, "The host %s is unknown.".formatted(address.host()));
    }
  }

  private static @Nullable Tls tls(GivenSettings given) {
    if (!given.has(Setting.TLS_CERT) && !given.has(Setting.TLS_KEY)) return null;
    String both = "TLS needs both a certificate and its key.";
    var chain =
        given
            .one(Setting.TLS_CERT, given.atPath(Setting.TLS_CERT, Tls::readChain))
            .orElseThrow(() -> given.bad(Setting.TLS_CERT, both));
    return given
        .one(Setting.TLS_KEY, given.atPath(Setting.TLS_KEY, file -> Tls.of(chain, file)))
        .orElseThrow(() -> given.bad(Setting.TLS_KEY, both));
  }

  private static Path keyFile(Path file) throws IOException {
    try {
      SwarmKey.readFrom(file);
      return file;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          file + " holds no swarm key. Copy another node's file, or use \"tidepool keygen FILE\".",
          e);
    }
  }

  private static String nodeName(String text) {
    Enrolment.check(text);
    return text;
  }

  private static String host(String text) {
    return matching(text, "[\\w.-]+|\\[[\\p{XDigit}:.]+]", "a host name without a port");
  }

  /** As a browser writes it: with no path, and without a default port. */
  private static String origin(String text) {
    return matching(
            text,
            "[a-z][a-z+.-]*://([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?/?",
            "one origin, such as http://localhost:3000")
        .replaceFirst("/$", "")
        .replaceFirst("^(http://.*):80$|^(https://.*):443$", "$1$2");
  }

  private static int count(String text) {
    return Integer.parseInt(matching(text, "[1-9]\\d{0,8}", "a whole number above zero"));
  }

  private static boolean truth(String text) {
    return matching(text, "true|false|on|off|yes|no", "true or false").matches("true|on|yes");
  }

  private static String matching(String text, String form, String wanted) {
    String lowerCase = text.toLowerCase(Locale.ROOT);
    if (!lowerCase.matches(form)) {
      throw new IllegalArgumentException("Write %s, not %s.".formatted(wanted, Text.quoted(text)));
    }
    return lowerCase;
  }
}
