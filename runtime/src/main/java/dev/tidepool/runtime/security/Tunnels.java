package dev.tidepool.runtime.security;

import dev.tidepool.runtime.security.Greeting.Kind;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All the tunnels on one socket. A handshake is a knock, a challenge, an offer and its acceptance,
 * and the caller repeats what goes unanswered. One thread makes all calls.
 */
public final class Tunnels implements AutoCloseable {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Surroundings world;
  private final @Nullable Reception reception;
  private final Map<Integer, Call> calls = new HashMap<>();
  private final Queue<Tunnel> newlyAnswered = new ArrayDeque<>();
  private long pollAtNanos = Long.MIN_VALUE;

  /**
   * @param hasRoom is asked before each answer to a holder of the key
   */
  public Tunnels(Surroundings world, boolean answersCalls, BooleanSupplier hasRoom) {
    this.world = world;
    reception = answersCalls ? new Reception(world, hasRoom) : null;
  }

  public Call call(InetSocketAddress address) {
    int id;
    do {
      id = world.random().nextInt();
    } while (calls.containsKey(id));
    var call = new Call(world, address, id);
    calls.put(id, call);
    call.poll(world.clock().monotonicNanos());
    return call;
  }

  /** The next tunnel through which a caller has sent its first datagram, or null. */
  public @Nullable Tunnel nextAnswered() {
    return newlyAnswered.poll();
  }

  public @Nullable Tunnel find(int id, boolean outgoing) {
    if (!outgoing) return reception == null ? null : reception.tunnel(id);
    Call call = calls.get(id);
    return call == null ? null : call.tunnel();
  }

  /** Takes any bytes from anybody. Returns what they carried, if they came through a tunnel. */
  public byte @Nullable [] receive(byte[] datagram, InetSocketAddress from) {
    if (LinkCipher.looksSealed(datagram)) return open(datagram, from);
    Greeting greeting = Greeting.decode(datagram);
    if (greeting == null) return null;
    if (greeting.kind == Kind.KNOCK || greeting.kind == Kind.OFFER) {
      if (reception != null) reception.onGreeting(greeting, from);
    } else {
      Call call = calls.get(greeting.id());
      if (call != null) call.onReply(greeting);
    }
    return null;
  }

  /** Repeats greetings, and ends tunnels that must not go on. It is due every 50 ms or sooner. */
  public void poll(long nowNanos) {
    if (nowNanos < pollAtNanos) return;
    pollAtNanos = nowNanos + POLL_NANOS;
    SwarmKey key = world.key().get();
    if (reception != null) reception.poll(key, nowNanos);
    for (Iterator<Call> each = calls.values().iterator(); each.hasNext(); ) {
      Call call = each.next();
      call.poll(nowNanos);
      Tunnel tunnel = call.tunnel();
      if (tunnel == null ? call.isOver() : !tunnel.survives(key, nowNanos)) each.remove();
    }
  }

  @Override
  public void close() {
    calls.values().forEach(Call::hangUp);
    if (reception != null) reception.closeAll();
  }

  private byte @Nullable [] open(byte[] sealed, InetSocketAddress from) {
    Tunnel tunnel = find(LinkCipher.idOf(sealed), !LinkCipher.isFromCaller(sealed));
    if (tunnel == null) return null;
    boolean isNew = !tunnel.isOutgoing() && !tunnel.hasHeard();
    byte[] plain = tunnel.open(sealed, from);
    if (isNew && plain != null) newlyAnswered.add(tunnel);
    return plain;
  }
}
