package dev.tidepool.node.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.ssl.X509;

/** A certificate chain and its private key, from the operator's PEM files. */
public final class Tls {
  private static final Pattern PRIVATE_KEY =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----");
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----");

  /** The store exists only in memory, and its type insists on a password. */
  private static final String PASSWORD = "unused";

  private final KeyStore store;
  private final X509 certificate;

  private Tls(KeyStore store, X509 certificate) {
    this.store = store;
    this.certificate = certificate;
  }

  /** The node's own certificate comes first. */
  public static List<X509Certificate> readChain(Path file) throws IOException {
    var chain = new ArrayList<X509Certificate>();
    try {
      for (byte[] block : blocks(file, CERTIFICATE)) {
        chain.add(
            (X509Certificate)
                CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(block)));
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(file + " holds a damaged certificate. Copy it again.", e);
    }
    if (chain.isEmpty()) {
      throw new IllegalArgumentException(file + " holds no certificate. Name a PEM file.");
    }
    return chain;
  }

  public static Tls of(List<X509Certificate> chain, Path keyFile) throws IOException {
    List<byte[]> keys = blocks(keyFile, PRIVATE_KEY);
    if (keys.isEmpty()) {
      throw new IllegalArgumentException(
          keyFile
              + " holds no unencrypted PKCS #8 key. Convert it with \"openssl pkey -in OLD -out NEW\".");
    }
    X509Certificate own = chain.get(0);
    try {
      PrivateKey key =
          KeyFactory.getInstance(own.getPublicKey().getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(keys.get(0)));
      checkPair(key, own);
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("node", key, PASSWORD.toCharArray(), chain.toArray(X509Certificate[]::new));
      return new Tls(store, new X509("node", own));
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(
          keyFile + " is not the key of the first certificate. Name the matching pair.", e);
    }
  }

  boolean names(String host) {
    return certificate.matches(host);
  }

  SslContextFactory.Server contextFactory() {
    var factory = new SslContextFactory.Server();
    factory.setKeyStore(store);
    factory.setKeyStorePassword(PASSWORD);
    return factory;
  }

  /** Otherwise the node would start, and every handshake would fail. */
  private static void checkPair(PrivateKey key, X509Certificate certificate)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    if (!signature.verify(signed)) throw new GeneralSecurityException("The keys differ.");
  }

  private static List<byte[]> blocks(Path file, Pattern kind) throws IOException {
    return kind.matcher(Files.readString(file, ISO_8859_1))
        .results()
        .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
        .toList();
  }
}
