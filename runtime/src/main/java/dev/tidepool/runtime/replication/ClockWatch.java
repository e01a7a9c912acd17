package dev.tidepool.runtime.replication;

import static java.util.Objects.requireNonNull;

import dev.tidepool.runtime.horizon.SwarmClock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps a node's {@link SwarmClock} told of its peers' clocks, and them of its own. */
final class ClockWatch {
  /** An answer that took longer says too little about when the clock was read. */
  private static final long MAX_ROUND_TRIP_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** Clocks drift apart by a second or so in this time. */
  private static final long STALE_NANOS = TimeUnit.HOURS.toNanos(6);

  private static final long STEP_MICROS = TimeUnit.SECONDS.toMicros(1);

  private static final class Exchange {
    SwarmClock.@Nullable Reading told;
    long askedNanos;
    boolean unanswered;
    boolean tooSlow;
    long roundTripNanos = -1;
  }

  private final SwarmClock clock;
  private final Map<Peer, Exchange> exchanges = new LinkedHashMap<>();
  private long epochMicros;
  private boolean changed;

  ClockWatch(SwarmClock clock) {
    this.clock = clock;
    epochMicros = clock.epochMicros();
  }

  void onHello(Peer peer) {
    exchanges.put(peer, new Exchange());
    ask(peer, false);
  }

  void onLost(Peer peer) {
    if (exchanges.remove(peer) == null) return;
    if (exchanges.keySet().stream().noneMatch(other -> other.nodeId().equals(peer.nodeId())))
      clock.note(peer.nodeId(), null);
    changed = true;
  }

  void onPing(Peer peer, Message.Ping ping) {
    SwarmClock.Reading reading = clock.readingFor(peer.nodeId());
    exchangeWith(peer).told = reading;
    peer.send(new Message.Pong(ping.sentNanos(), reading));
    if (ping.changed()) ask(peer, false);
  }

  void onPong(Peer peer, Message.Pong pong) {
    Exchange exchange = exchangeWith(peer);
    exchange.unanswered = false;
    exchange.roundTripNanos = clock.monotonicNanos() - pong.sentNanos();
    if (exchange.roundTripNanos <= MAX_ROUND_TRIP_NANOS) {
      exchange.tooSlow = false;
      clock.note(peer.nodeId(), pong.clock().plus(exchange.roundTripNanos / 2_000));
      changed = true;
    } else if (!exchange.tooSlow) {
      exchange.tooSlow = true;
      ask(peer, false);
    }
  }

  /** The link is in use anyway. An idle one is not woken to keep a reading fresh. */
  void onNews(Peer peer) {
    Exchange exchange = exchangeWith(peer);
    long ageNanos = clock.monotonicNanos() - exchange.askedNanos;
    if (!exchange.unanswered && (exchange.tooSlow || ageNanos > STALE_NANOS)) ask(peer, false);
  }

  /** Tells the peers for whom this node's last answer no longer holds. */
  void work() {
    long epoch = clock.epochMicros();
    boolean stepped = Math.abs(epoch - epochMicros) > STEP_MICROS;
    if (!stepped && !changed) return;
    changed = false;
    if (stepped) {
      epochMicros = epoch;
      clock.noteStep();
    }
    exchanges.forEach(
        (peer, exchange) -> {
          if (!stepped
              && (exchange.told == null || isAlike(exchange.told, clock.readingFor(peer.nodeId()))))
            return;
          exchange.told = null;
          ask(peer, true);
        });
  }

  Optional<Duration> roundTripTo(Peer peer) {
    long nanos = exchangeWith(peer).roundTripNanos;
    return nanos < 0 ? Optional.empty() : Optional.of(Duration.ofNanos(nanos));
  }

  private static boolean isAlike(SwarmClock.Reading one, SwarmClock.Reading other) {
    long corrections =
        (one.usedMicros() - one.wallMicros()) - (other.usedMicros() - other.wallMicros());
    return one.witnesses() == other.witnesses()
        && Math.abs(corrections) <= SwarmClock.TOLERANCE_MICROS;
  }

  private void ask(Peer peer, boolean hasChanged) {
    Exchange exchange = exchangeWith(peer);
    exchange.askedNanos = clock.monotonicNanos();
    exchange.unanswered = true;
    peer.send(new Message.Ping(exchange.askedNanos, hasChanged));
  }

  private Exchange exchangeWith(Peer peer) {
    return requireNonNull(exchanges.get(peer));
  }
}
