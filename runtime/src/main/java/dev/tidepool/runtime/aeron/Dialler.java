package dev.tidepool.runtime.aeron;

import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps a call open to one peer. It looks the name up again until the call is answered. */
final class Dialler {
  private static final long REDIAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long LOOKUP_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** Finds a name's address without holding up the caller. */
  interface Lookup extends Function<HostPort, CompletableFuture<InetSocketAddress>> {}

  private final String entry;
  private final boolean named;
  private final HostPort peer;
  private final Lookup lookup;
  private final Consumer<String> problems;
  private @Nullable CompletableFuture<InetSocketAddress> answer;
  private long lookUpAtNanos = Long.MIN_VALUE;
  private @Nullable InetSocketAddress called;
  private @Nullable Session call;

  Dialler(String entry, boolean named, Lookup lookup, Consumer<String> problems) {
    this.entry = entry;
    this.named = named;
    this.peer = HostPort.toDial(entry);
    this.lookup = lookup;
    this.problems = problems;
  }

  void poll(Sessions sessions, long nowNanos) {
    if (call != null && call.isUp()) return;
    if (call != null && call.isOver()) {
      call = null;
      lookUpAtNanos = nowNanos + REDIAL_NANOS;
    }
    if (answer == null && nowNanos >= lookUpAtNanos) answer = lookup.apply(peer);
    if (answer == null || !answer.isDone()) return;
    CompletableFuture<InetSocketAddress> found = answer;
    answer = null;
    lookUpAtNanos = nowNanos + LOOKUP_NANOS;
    dial(found.join(), sessions);
  }

  void hangUp() {
    if (call != null) call.close();
  }

  private void dial(InetSocketAddress address, Sessions sessions) {
    if (address.isUnresolved()) {
      if (named)
        problems.accept(
            "Cannot find the address of peer "
                + peer
                + ". Check its name; this node keeps trying.");
    } else if (call == null || !address.equals(called)) {
      if (call != null) call.close();
      call = sessions.call(entry, HostPort.of(address));
      called = address;
    }
  }
}
