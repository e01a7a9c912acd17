package dev.tidepool.runtime.security;

import dev.tidepool.runtime.security.Greeting.Kind;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The answerer's side of handshakes. It remembers nothing of a caller, and does no costly
 * arithmetic, until that caller has proved the key on a fresh cookie.
 */
final class Reception {
  static final int MAX_TUNNELS = 128;

  /** A cookie is good for the period in which it was made, and for the next. */
  private static final long COOKIE_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(4);

  /** Strangers must not crowd out a node's other problems. */
  private static final int MAX_COMPLAINTS_PER_MINUTE = 10;

  private record Answered(Greeting offer, Greeting accept, Tunnel tunnel) {}

  private final Surroundings world;
  private final BooleanSupplier hasRoom;
  private final Secret cookies;
  private final Map<Integer, Answered> answered = new HashMap<>();
  private final Set<String> complaints = new HashSet<>();
  private long forgetComplaintsAtNanos = Long.MIN_VALUE;

  Reception(Surroundings world, BooleanSupplier hasRoom) {
    this.world = world;
    this.hasRoom = hasRoom;
    cookies = world.freshSecret();
  }

  @Nullable Tunnel tunnel(int id) {
    Answered call = answered.get(id);
    return call == null ? null : call.tunnel();
  }

  void poll(SwarmKey key, long nowNanos) {
    answered.values().removeIf(call -> !call.tunnel().survives(key, nowNanos));
  }

  void closeAll() {
    answered.values().forEach(call -> call.tunnel().close());
  }

  void onGreeting(Greeting greeting, InetSocketAddress from) {
    Greeting reply =
        greeting.kind == Kind.KNOCK ? onKnock(greeting, from) : onOffer(greeting, from);
    if (reply != null) world.send(reply.bytes, from);
  }

  private Greeting onKnock(Greeting knock, InetSocketAddress from) {
    return knock.version() == Greeting.VERSION
        ? Greeting.of(Kind.CHALLENGE, knock.id(), cookie(knock.id(), from, 0))
        : refuse(Kind.WRONG_VERSION, knock, from, knock.versionTrouble());
  }

  private @Nullable Greeting onOffer(Greeting offer, InetSocketAddress from) {
    if (!MessageDigest.isEqual(offer.cookie(), cookie(offer.id(), from, 0))
        && !MessageDigest.isEqual(offer.cookie(), cookie(offer.id(), from, 1))) {
      return Greeting.of(Kind.STALE, offer.id());
    }
    Answered before = answered.get(offer.id());
    if (before != null)
      return Arrays.equals(before.offer().bytes, offer.bytes) ? before.accept() : null;
    for (Secret secret : world.key().get().secrets()) {
      if (offer.carries(Handshake.offerProof(secret, offer.cookie(), offer.publicKey()))) {
        return accept(secret, offer, from);
      }
    }
    return refuse(Kind.WRONG_KEY, offer, from, Handshake.WRONG_KEY);
  }

  private @Nullable Greeting accept(Secret secret, Greeting offer, InetSocketAddress from) {
    if (answered.size() >= MAX_TUNNELS) {
      String cause =
          "this node answers %d at most. Let it dial another node.".formatted(MAX_TUNNELS);
      return refuse(Kind.BUSY, offer, from, cause);
    }
    if (!hasRoom.getAsBoolean()) return Greeting.of(Kind.BUSY, offer.id());
    var exchange = new KeyExchange(world.freshSecret());
    byte[] agreed = exchange.agreeWith(offer.publicKey());
    if (agreed == null) return null;
    byte[] publicKey = exchange.publicKey();
    Greeting accept =
        Greeting.of(
            Kind.ACCEPT, offer.id(), publicKey, Handshake.acceptProof(secret, offer, publicKey));
    var cipher =
        new LinkCipher(Handshake.linkSecret(secret, agreed, offer, accept), offer.id(), false);
    answered.put(offer.id(), new Answered(offer, accept, new Tunnel(world, secret, cipher, from)));
    return accept;
  }

  private byte[] cookie(int id, InetSocketAddress caller, int periodsAgo) {
    long period = Math.floorDiv(world.clock().monotonicNanos(), COOKIE_PERIOD_NANOS) - periodsAgo;
    ByteBuffer numbers =
        ByteBuffer.allocate(2 * Long.BYTES).putLong(period).putInt(id).putInt(caller.getPort());
    return cookies.prove("cookie", numbers.array(), caller.getAddress().getAddress());
  }

  private Greeting refuse(Kind reply, Greeting greeting, InetSocketAddress from, String cause) {
    long nowNanos = world.clock().monotonicNanos();
    if (nowNanos >= forgetComplaintsAtNanos) {
      complaints.clear();
      forgetComplaintsAtNanos = nowNanos + TimeUnit.MINUTES.toNanos(1);
    }
    // Named without its port, which may change with every call.
    String complaint = "Refused a call from " + from.getAddress().getHostAddress() + ": " + cause;
    if (complaints.size() < MAX_COMPLAINTS_PER_MINUTE) complaints.add(complaint);
    if (complaints.contains(complaint)) world.problems().accept(complaint);
    return Greeting.of(reply, greeting.id());
  }
}
