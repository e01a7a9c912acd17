package dev.tidepool.node.http;

import static dev.tidepool.node.Run.tidepool;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.storage.Secrets;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsTest {
  private static final String APP = TestNode.APP;
  @TempDir Path data;

  @Test
  void aSecretLetsOneAppInUntilItIsRevoked() throws Exception {
    try (var node = new TestNode(data, "--require-secrets")) {
      assertThat(node.logIn(APP, "").refusal()).isEqualTo("401 ERR_APP_UNAUTHORIZED");
      String secret = secret("issue", APP);
      String spare = secret("issue", APP);
      assertThat(node.logIn("com.example.other", secret).status()).isEqualTo(401);
      assertThat(node.logIn(APP, secret).status()).isEqualTo(200);
      Iterator<JsonNode> watch = node.stream("GET", "/twins/robot/r?watch=true", "");
      watch.next();
      var socket = new TestSocket(node);

      String id = secret.split("_", 3)[1];
      assertThat(secret("list")).contains(id, APP).doesNotContain(secret);
      assertThat(secret("revoke", id)).isEqualTo("Revoked 1 secret.");

      assertThat(node.get("/events/offsets").refusal()).isEqualTo("401 ERR_TOKEN_EXPIRED");
      assertThat(node.logIn(APP, secret).status()).isEqualTo(401);
      assertThat(watch.next().get("message").asText()).contains("revoked");
      assertThat(watch.hasNext()).isFalse();
      assertThat(socket.nextType()).isEqualTo("dropped");
      assertThat(node.logIn(APP, spare).status()).isEqualTo(200);
      assertThat(tidepool("secret", "revoke", id, "--data", data.toString()).status()).isEqualTo(2);
    }
  }

  @Test
  void onlyAHashIsStoredAndTheRoleComesFromTheSecret() throws IOException {
    String operators = secret("issue", APP, "--operator");
    String ordinary = secret("issue", APP);
    assertThat(Files.readString(data.resolve(Secrets.FILE), ISO_8859_1))
        .contains(APP)
        .doesNotContain(operators.split("_", 3)[2]);
    try (var secrets = new Secrets(data)) {
      var tokens = new Tokens(secrets, () -> 0);
      assertThat(tokens.holderOf(tokens.issue(APP, operators)).operator()).isTrue();
      assertThat(tokens.holderOf(tokens.issue(APP, ordinary)).operator()).isFalse();
    }
  }

  @Test
  void aTokenLastsADayOrUntilARestart() {
    var now = new AtomicLong(-5);
    var tokens = new Tokens(null, now::get);
    String token = tokens.issue(APP, null);
    assertThatThrownBy(() -> new Tokens(null, now::get).holderOf(token))
        .hasMessageContaining("expired");
    now.addAndGet(TimeUnit.HOURS.toNanos(24));
    assertThat(tokens.holderOf(token).appId()).isEqualTo(APP);
    now.incrementAndGet();
    assertThatThrownBy(() -> tokens.holderOf(token)).hasMessageContaining("expired");
  }

  @Test
  void pemFilesAreEnoughForTls() throws Exception {
    var signed = new SelfSigned(data, List.of("127.0.0.1"));
    String cert = signed.certificateFile;
    String key = signed.keyFile;
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(signed.store);
    SSLContext trusting = SSLContext.getInstance("TLS");
    trusting.init(null, trust.getTrustManagers(), null);
    HttpClient client = HttpClient.newBuilder().sslContext(trusting).build();

    try (var node = new TestNode(data, "--tls-cert", cert, "--tls-key", key, "--require-secrets")) {
      assertThat(node.uri("/auth")).hasScheme("https");
      var manifest =
          HttpRequest.BodyPublishers.ofString(TestNode.manifest(APP, secret("issue", APP)));
      var logIn = HttpRequest.newBuilder(node.uri("/auth")).POST(manifest).build();
      String token =
          TestNode.parse(client.send(logIn, BodyHandlers.ofString()).body()).get("token").asText();
      var socket = new TestSocket(node, token, client.newWebSocketBuilder());
      socket.ask(0, "offsets", "null");
      assertThat(socket.nextType()).isEqualTo("next");
    }

    byte[] another = KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate().getEncoded();
    String wrongKey = SelfSigned.pem(data.resolve("wrong.pem"), "PRIVATE KEY", another);
    assertThatThrownBy(() -> new TestNode(data, "--tls-cert", cert, "--tls-key", wrongKey))
        .hasMessageContainingAll("--tls-key", "is not the key of");
  }

  private String secret(String... arguments) {
    var run =
        tidepool(
            Stream.of(
                    Stream.of("secret"), Stream.of(arguments), Stream.of("--data", data.toString()))
                .flatMap(part -> part)
                .toArray(String[]::new));
    assertThat(run.err()).isEmpty();
    return run.out().strip();
  }
}
