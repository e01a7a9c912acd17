package dev.tidepool.runtime.security;

import dev.tidepool.runtime.security.Greeting.Kind;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The caller's side of one handshake. Until it is heard, it costs a few small datagrams a second.
 */
public final class Call {
  private static final long REPEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** Less than a cookie's life. */
  private static final long OFFER_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Surroundings world;
  private final InetSocketAddress address;
  private final int id;
  private Greeting saying;
  private @Nullable KeyExchange exchange;
  private long repeatAtNanos = Long.MIN_VALUE;
  private long giveUpAtNanos = Long.MAX_VALUE;
  private @Nullable String refusal;
  private @Nullable IOException sendFailure;
  private @Nullable Tunnel tunnel;
  private boolean over;

  Call(Surroundings world, InetSocketAddress address, int id) {
    this.world = world;
    this.address = address;
    this.id = id;
    saying = Greeting.of(Kind.KNOCK, id);
  }

  public InetSocketAddress address() {
    return address;
  }

  /** Null until the other end has proved the key. */
  public @Nullable Tunnel tunnel() {
    return tunnel;
  }

  /** Why the other end says no, as the end of a sentence. Anybody on the path could say so. */
  public @Nullable String refusal() {
    return refusal;
  }

  /** Why the last datagram did not leave this machine. */
  public @Nullable IOException sendFailure() {
    return sendFailure;
  }

  /** It has its tunnel, or will never have one. */
  public boolean isOver() {
    return over;
  }

  /** Also closes the tunnel. */
  public void hangUp() {
    end();
    if (tunnel != null) tunnel.close();
  }

  void poll(long nowNanos) {
    if (nowNanos >= giveUpAtNanos) end();
    if (over || nowNanos < repeatAtNanos) return;
    repeatAtNanos = nowNanos + REPEAT_NANOS;
    try {
      world.wire().send(saying.bytes, address);
      sendFailure = null;
    } catch (IOException e) {
      sendFailure = e;
    }
  }

  void onReply(Greeting reply) {
    if (over) return;
    switch (reply.kind) {
      case CHALLENGE -> offer(reply.cookie());
      case ACCEPT -> onAccept(reply);
      case STALE -> end();
      case WRONG_KEY -> refusal = Handshake.WRONG_KEY;
      case WRONG_VERSION -> refusal = reply.versionTrouble();
      case BUSY ->
          refusal = "it has all the links that it takes, or its disk is full. See its status.";
      case KNOCK, OFFER -> {}
    }
  }

  private void offer(byte[] cookie) {
    if (exchange != null) return;
    exchange = new KeyExchange(world.freshSecret());
    byte[] publicKey = exchange.publicKey();
    var parts = new ArrayList<>(List.of(cookie, publicKey));
    for (Secret secret : world.key().get().secrets()) {
      parts.add(Handshake.offerProof(secret, cookie, publicKey));
    }
    saying = Greeting.of(Kind.OFFER, id, parts.toArray(byte[][]::new));
    long nowNanos = world.clock().monotonicNanos();
    repeatAtNanos = nowNanos;
    giveUpAtNanos = nowNanos + OFFER_NANOS;
    poll(nowNanos);
  }

  private void onAccept(Greeting accept) {
    for (Secret secret : world.key().get().secrets()) {
      if (exchange == null
          || !accept.carries(Handshake.acceptProof(secret, saying, accept.publicKey()))) {
        continue;
      }
      byte[] agreed = exchange.agreeWith(accept.publicKey());
      if (agreed != null) {
        var cipher = new LinkCipher(Handshake.linkSecret(secret, agreed, saying, accept), id, true);
        tunnel = new Tunnel(world, secret, cipher, address);
      }
      end();
    }
  }

  private void end() {
    over = true;
    exchange = null;
  }
}
