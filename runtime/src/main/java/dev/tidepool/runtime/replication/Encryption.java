package dev.tidepool.runtime.replication;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a transport and its listener, and lets only holders of the swarm key through.
 *
 * <p>Each end of a link sends a greeting: a version and fresh randomness, signed with the swarm
 * key. All else is sealed by a {@link LinkCipher}. There is no timer here: while the other greeting
 * is missing, each try of the layer above to send asks for it again.
 */
public final class Encryption implements Transport.Listener {
  /** Of the whole swarm protocol. It is the second byte of a greeting in every version. */
  static final byte VERSION = 1;

  private static final byte GREETING = 0;
  private static final int RANDOM_BYTES = 32;
  private static final int SIGNED_BYTES = 3 + RANDOM_BYTES;
  private static final int SIGNATURE_BYTES = 32;

  /** About 15 s of retries, after which a stranger gives its place up. */
  private static final int MAX_UNANSWERED_SENDS = 6;

  private final SwarmKey key;
  private final RandomGenerator random;
  private final Transport.Listener above;
  private final Consumer<String> problems;
  private final Map<Transport.Link, SealedLink> links = new HashMap<>();

  /**
   * @param random a {@link java.security.SecureRandom}, except in a simulation
   * @param problems hears of each refused message, in a sentence that names the likely cause
   */
  public Encryption(
      SwarmKey key, RandomGenerator random, Transport.Listener above, Consumer<String> problems) {
    this.key = key;
    this.random = random;
    this.above = above;
    this.problems = problems;
  }

  @Override
  public void onUp(Transport.Link link) {
    var sealed = new SealedLink(link);
    links.put(link, sealed);
    above.onUp(sealed);
  }

  @Override
  public void onMessage(Transport.Link link, byte[] message) {
    SealedLink sealed = links.get(link);
    if (sealed == null) return;
    if (message.length > 1 && message[0] == GREETING) sealed.onGreeting(message);
    else sealed.onSealed(message);
  }

  @Override
  public void onDown(Transport.Link link) {
    SealedLink sealed = links.remove(link);
    if (sealed != null) above.onDown(sealed);
  }

  private final class SealedLink implements Transport.Link {
    private final Transport.Link below;
    private final byte[] ourRandom = new byte[RANDOM_BYTES];
    private final List<byte[]> held = new ArrayList<>();
    private @Nullable LinkCipher cipher;

    /** A greeting can be recorded and played again. Only a sealed message proves the key. */
    private boolean proven;

    private int unansweredSends;

    SealedLink(Transport.Link below) {
      this.below = below;
      random.nextBytes(ourRandom);
    }

    @Override
    public String peer() {
      return below.peer();
    }

    @Override
    public String address() {
      return below.address();
    }

    @Override
    public @Nullable String dialled() {
      return below.dialled();
    }

    @Override
    public boolean hasRoom() {
      return below.hasRoom();
    }

    @Override
    public void send(byte[] message) {
      if (!proven && ++unansweredSends > MAX_UNANSWERED_SENDS) {
        close();
      } else if (cipher != null) {
        below.send(cipher.seal(message));
      } else {
        held.add(message);
        greet(true);
      }
    }

    @Override
    public void close() {
      below.close();
    }

    private void greet(boolean wantsReply) {
      byte[] signed =
          ByteBuffer.allocate(SIGNED_BYTES)
              .put(new byte[] {GREETING, VERSION, (byte) (wantsReply ? 1 : 0)})
              .put(ourRandom)
              .array();
      below.send(
          ByteBuffer.allocate(SIGNED_BYTES + SIGNATURE_BYTES)
              .put(signed)
              .put(sign(signed))
              .array());
    }

    void onGreeting(byte[] greeting) {
      if (greeting[1] != VERSION) {
        refuse(
            "it speaks version %d of the swarm protocol and this node version %d. Run the same release on both."
                .formatted(Byte.toUnsignedInt(greeting[1]), VERSION));
      } else if (!isSigned(greeting)) {
        refuse("it most likely has another swarm key. Give both nodes the same key.");
      } else {
        if (greeting[2] == 1) greet(false);
        byte[] theirRandom = Arrays.copyOfRange(greeting, 3, SIGNED_BYTES);
        // Our own greeting, sent back, would give both directions one key.
        if (cipher != null || Arrays.equals(theirRandom, ourRandom)) return;
        cipher = new LinkCipher(key, ourRandom, theirRandom);
        for (byte[] message : held) below.send(cipher.seal(message));
        held.clear();
      }
    }

    void onSealed(byte[] message) {
      // It overtook the greeting, and will be sent again.
      if (cipher == null) return;
      byte[] plain = cipher.open(message);
      if (plain == null) {
        refuse("it was damaged or altered on the way. If this goes on, check the network.");
      } else {
        proven = true;
        above.onMessage(this, plain);
      }
    }

    private boolean isSigned(byte[] greeting) {
      return greeting.length == SIGNED_BYTES + SIGNATURE_BYTES
          && MessageDigest.isEqual(
              sign(Arrays.copyOf(greeting, SIGNED_BYTES)),
              Arrays.copyOfRange(greeting, SIGNED_BYTES, greeting.length));
    }

    private byte[] sign(byte[] signed) {
      return key.derive("tidepool greeting", signed);
    }

    private void refuse(String cause) {
      problems.accept("Refused a message from " + peer() + ": " + cause);
    }
  }
}
