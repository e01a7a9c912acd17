package dev.tidepool.node.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Collections;
import java.util.List;

/** A certificate for some IP addresses, and its key, as PEM files. */
public final class SelfSigned {
  private static final String PASSWORD = "unused";

  public final String certificateFile;
  public final String keyFile;
  final KeyStore store;

  public SelfSigned(Path folder, List<String> addresses)
      throws IOException, GeneralSecurityException, InterruptedException {
    Path file = folder.resolve("node.p12");
    var keytool =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/keytool", "-keystore", file.toString());
    Collections.addAll(
        keytool.command(),
        "-genkeypair -alias node -keyalg EC -dname CN=node -ext san=ip:%s -storepass %s"
            .formatted(String.join(",ip:", addresses), PASSWORD)
            .split(" ", -1));
    assertThat(keytool.start().waitFor()).isZero();
    store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    certificateFile =
        pem(folder.resolve("cert.pem"), "CERTIFICATE", store.getCertificate("node").getEncoded());
    keyFile =
        pem(
            folder.resolve("key.pem"),
            "PRIVATE KEY",
            store.getKey("node", PASSWORD.toCharArray()).getEncoded());
  }

  static String pem(Path file, String kind, byte[] bytes) throws IOException {
    String base64 = Base64.getMimeEncoder().encodeToString(bytes);
    String text = "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(kind, base64, kind);
    return Files.writeString(file, text).toString();
  }
}
