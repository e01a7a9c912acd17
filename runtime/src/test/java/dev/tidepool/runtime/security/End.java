package dev.tidepool.runtime.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.runtime.host.Clock;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;

/** The tunnels of one node, whose datagrams the test carries by hand. */
final class End implements Clock {
  final InetSocketAddress address;
  final Queue<byte[]> outbox = new ArrayDeque<>();
  final List<byte[]> everSent = new ArrayList<>();
  final Set<String> problems = new LinkedHashSet<>();
  final Tunnels tunnels;
  SwarmKey key;
  long nowNanos;

  /** Ends with the same number have generators in the same state. */
  End(int number, SwarmKey key) {
    this.key = key;
    address = addressOf(number);
    Surroundings.Wire wire = (datagram, to) -> outbox.add(datagram) && everSent.add(datagram);
    tunnels =
        new Tunnels(
            new Surroundings(this, new Random(number), () -> this.key, wire, problems::add),
            true,
            () -> true);
  }

  static InetSocketAddress addressOf(int number) {
    return new InetSocketAddress("127.0." + number / 256 + "." + number % 256, 4001);
  }

  /** Makes a call, and carries datagrams both ways until there are none. */
  Call call(End other) {
    Call call = tunnels.call(other.address);
    while (!outbox.isEmpty()) {
      carryTo(other);
      other.carryTo(this);
    }
    return call;
  }

  /** Returns what came out of tunnels. */
  List<String> carryTo(End other) {
    var texts = new ArrayList<String>();
    for (byte[] datagram; (datagram = outbox.poll()) != null; ) {
      byte[] plain = other.tunnels.receive(datagram, address);
      if (plain != null) texts.add(new String(plain, UTF_8));
    }
    return texts;
  }

  void pass(Duration time) {
    nowNanos += time.toNanos();
    tunnels.poll(nowNanos);
  }

  @Override
  public long wallMicros() {
    return 0;
  }

  @Override
  public long monotonicNanos() {
    return nowNanos;
  }
}
