package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.security.Call;
import dev.tidepool.runtime.security.Tunnel;
import dev.tidepool.runtime.security.Tunnels;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a link to one entry of the directory. While there is none, it calls, and looks the name up
 * again and again.
 */
final class Dialler {
  private static final long REDIAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long LOOKUP_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** A link that is silent for this long may be to a peer that has restarted or moved. */
  private static final long DOUBT_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

  /** Nodes that are started together are not reported as missing. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final long REPORT_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Finds a name's address without holding up the caller. */
  interface Lookup extends Function<HostPort, CompletableFuture<InetSocketAddress>> {}

  private final String entry;
  private final HostPort peer;
  private final boolean named;
  private final Lookup lookup;
  private final Consumer<String> problems;
  private @Nullable CompletableFuture<InetSocketAddress> lookingUp;
  private @Nullable InetSocketAddress address;
  private @Nullable Call call;
  private @Nullable Session session;
  private long lookUpAtNanos = Long.MIN_VALUE;
  private long callAtNanos = Long.MIN_VALUE;
  private long reportAtNanos = Long.MIN_VALUE;
  private long missedAtNanos = Long.MAX_VALUE;

  /**
   * @param named whether an operator expects an answer from there
   * @throws IllegalArgumentException if the entry is not an address
   */
  Dialler(String entry, boolean named, Lookup lookup, Consumer<String> problems) {
    this.entry = entry;
    this.peer = HostPort.toDial(entry);
    this.named = named;
    this.lookup = lookup;
    this.problems = problems;
  }

  void poll(Tunnels tunnels, Sessions sessions, long nowNanos) {
    if (session != null && session.isOver()) session = null;
    if (session != null && nowNanos - session.heardAtNanos() < DOUBT_NANOS) {
      endCall();
      missedAtNanos = Long.MAX_VALUE;
      return;
    }
    missedAtNanos = Math.min(missedAtNanos, nowNanos + PATIENCE_NANOS);
    lookUp(nowNanos);
    Tunnel tunnel = call == null ? null : call.tunnel();
    if (tunnel != null) {
      call = null;
      if (session != null) session.close();
      session = sessions.open(tunnel, entry, nowNanos);
      missedAtNanos = Long.MAX_VALUE;
      return;
    }
    report(nowNanos);
    if (call != null && (call.isOver() || !call.address().equals(address))) endCall();
    if (call == null && address != null && nowNanos >= callAtNanos) {
      callAtNanos = nowNanos + REDIAL_NANOS;
      call = tunnels.call(address);
    }
  }

  void hangUp() {
    endCall();
    if (session != null) session.close();
  }

  private void endCall() {
    if (call != null) call.hangUp();
    call = null;
  }

  /** While DNS fails, the address that it last gave is still worth calling. */
  private void lookUp(long nowNanos) {
    if (lookingUp == null && nowNanos >= lookUpAtNanos) lookingUp = lookup.apply(peer);
    if (lookingUp == null || !lookingUp.isDone()) return;
    InetSocketAddress found = lookingUp.join();
    lookingUp = null;
    lookUpAtNanos = nowNanos + LOOKUP_NANOS;
    if (!found.isUnresolved()) address = found;
    else if (named) reportUnknownName();
  }

  private void report(long nowNanos) {
    if (nowNanos < reportAtNanos) return;
    if (call != null && call.refusal() != null) {
      problems.accept("Peer " + entry + " refuses this node: " + call.refusal());
      missedAtNanos = nowNanos + PATIENCE_NANOS;
    } else if (!named || nowNanos < missedAtNanos) {
      return;
    } else if (address == null) {
      reportUnknownName();
    } else if (call != null && call.sendFailure() != null) {
      problems.accept(
          "Cannot send to peer %s (%s). Check that the address this node listens on can reach it."
              .formatted(entry, call.sendFailure().getMessage()));
    } else {
      problems.accept(
          "No answer from peer %s. Check that a node listens there, and that firewalls let UDP through both ways."
              .formatted(entry));
    }
    reportAtNanos = nowNanos + REPORT_NANOS;
  }

  private void reportUnknownName() {
    problems.accept(
        "Cannot find the address of peer " + entry + ". Check its name; this node keeps trying.");
  }
}
