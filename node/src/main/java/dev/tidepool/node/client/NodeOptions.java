package dev.tidepool.node.client;

import static dev.tidepool.node.cli.Text.quoted;

import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.runtime.aeron.HostPort;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that talks to a node. */
public final class NodeOptions {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  private static final Pattern AS_URL = Pattern.compile("(?:(https?)://)?(.*?)/?", Pattern.DOTALL);

  @Option(
      names = "--node",
      paramLabel = "HOST:PORT",
      defaultValue = "${env:TIDEPOOL_NODE:-127.0.0.1:4454}",
      order = 100,
      description = "The node. Default: $TIDEPOOL_NODE, or 127.0.0.1:4454.")
  String node = "";

  @Option(
      names = "--app",
      paramLabel = "ID",
      order = 101,
      description = "The app to log in as. Default: $TIDEPOOL_APP, or " + DEFAULT_APP + ".",
      defaultValue = "${env:TIDEPOOL_APP:-" + DEFAULT_APP + "}")
  String app = "";

  @Option(
      names = "--secret-file",
      paramLabel = "FILE",
      order = 102,
      description = "Holds the app's secret. Default: the secret in $TIDEPOOL_SECRET, if any.")
  @Nullable Path secretFile;

  @Option(
      names = "--tls",
      order = 103,
      description = "Uses TLS on loopback too. Other addresses always do.")
  boolean tls;

  @Option(
      names = "--trust",
      paramLabel = "FILE.pem",
      order = 104,
      description = "Uses TLS, and trusts these certificates instead of Java's own.")
  @Nullable Path trusted;

  private static final String DEFAULT_APP = "dev.tidepool.cli";

  public String app() {
    return app;
  }

  /** Logs in. */
  public NodeClient connect() throws IOException {
    String secret = secret();
    return new NodeClient(base(), trusted == null ? null : trusting(trusted), app, secret);
  }

  /** A secret never crosses a network in the clear, since only loopback goes without TLS. */
  URI base() {
    Matcher url = AS_URL.matcher(node);
    try {
      HostPort address = HostPort.toDial(url.matches() ? url.group(2) : node);
      boolean secure =
          tls
              || trusted != null
              || "https".equals(url.group(1))
              || !LOOPBACK.matcher(address.host()).matches();
      return URI.create((secure ? "https://" : "http://") + address);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          "--node %s is not an address. Write HOST:PORT, such as 127.0.0.1:4454."
              .formatted(quoted(node)),
          e);
    }
  }

  private @Nullable String secret() {
    if (secretFile == null) return System.getenv("TIDEPOOL_SECRET");
    try {
      return Files.readString(secretFile).strip();
    } catch (IOException e) {
      throw new BadInputException(
          "Cannot read --secret-file %s. Name a text file that holds the app's secret."
              .formatted(secretFile),
          e);
    }
  }

  private static SSLSocketFactory trusting(Path file) {
    try (InputStream pem = Files.newInputStream(file)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate one : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry("trusted-" + store.size(), one);
      }
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      var context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException e) {
      throw new BadInputException(
          "Cannot read --trust %s. Name a file that holds the node's certificate in PEM."
              .formatted(file),
          e);
    }
  }
}
