package dev.tidepool.runtime.security;

/** What both ends of a handshake compute. */
final class Handshake {
  static final String WRONG_KEY =
      "it most likely has another swarm key. Give both nodes the same key.";

  private Handshake() {}

  static byte[] offerProof(Secret secret, byte[] cookie, byte[] publicKey) {
    return secret.prove("offer " + Greeting.VERSION, cookie, publicKey);
  }

  static byte[] acceptProof(Secret secret, Greeting offer, byte[] publicKey) {
    return secret.prove("accept", offer.bytes, publicKey);
  }

  /** Extracts, as HKDF does. It takes both the swarm's secret and one of the private keys. */
  static Secret linkSecret(Secret secret, byte[] agreed, Greeting offer, Greeting accept) {
    return secret.derive("link", agreed, offer.bytes, accept.bytes);
  }
}
