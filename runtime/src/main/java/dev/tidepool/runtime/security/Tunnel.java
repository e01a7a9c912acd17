package dev.tidepool.runtime.security;

import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Carries datagrams between two holders of the swarm key: in secret, unaltered, and at most once.
 * Its user keeps it alive by sending. An empty datagram says goodbye.
 */
public final class Tunnel {
  /** A tunnel that hears nothing for this long is closed. */
  public static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** About a terabyte, which leaves AES-GCM a wide margin. The next tunnel has new keys. */
  private static final long MAX_DATAGRAMS = 1L << 30;

  private final Surroundings world;
  private final Secret secret;
  private final LinkCipher cipher;
  private InetSocketAddress address;
  private long newestCounter;
  private long heardAtNanos;
  private boolean closed;

  Tunnel(Surroundings world, Secret secret, LinkCipher cipher, InetSocketAddress address) {
    this.world = world;
    this.secret = secret;
    this.cipher = cipher;
    this.address = address;
    heardAtNanos = world.clock().monotonicNanos();
  }

  /** Chosen by the caller, and the same at both ends. */
  public int id() {
    return cipher.id;
  }

  /** Whether this end made the call. */
  public boolean isOutgoing() {
    return cipher.ofCaller;
  }

  /** Where the other end's newest datagram came from. */
  public InetSocketAddress address() {
    return address;
  }

  public long heardAtNanos() {
    return heardAtNanos;
  }

  public boolean isClosed() {
    return closed;
  }

  /** False if the socket has no room just now. */
  public boolean send(byte[] datagram) {
    return closed || world.send(cipher.seal(datagram, world.clock().monotonicNanos()), address);
  }

  public void close() {
    send(new byte[0]);
    closed = true;
  }

  boolean hasHeard() {
    return newestCounter > 0;
  }

  /** Closes it if it is silent, worn out, or under a secret that has been withdrawn. */
  boolean survives(SwarmKey key, long nowNanos) {
    if (nowNanos - heardAtNanos > SILENCE_NANOS
        || cipher.sent() > MAX_DATAGRAMS
        || !key.secrets().contains(secret)) {
      close();
    }
    return !closed;
  }

  byte @Nullable [] open(byte[] sealed, InetSocketAddress from) {
    if (closed || cipher.isRepeat(sealed)) return null;
    byte[] plain = cipher.open(sealed);
    if (plain == null) {
      world
          .problems()
          .accept(
              "Dropped a datagram from %s that was damaged or altered on the way. If this goes on, check the network."
                  .formatted(address.getAddress().getHostAddress()));
      return null;
    }
    heardAtNanos = world.clock().monotonicNanos();
    // A device that roams, or whose NAT picks another port, keeps its tunnel.
    if (LinkCipher.counterOf(sealed) > newestCounter) {
      newestCounter = LinkCipher.counterOf(sealed);
      address = from;
    }
    closed = plain.length == 0;
    return closed ? null : plain;
  }
}
