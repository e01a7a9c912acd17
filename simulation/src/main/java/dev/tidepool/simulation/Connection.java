package dev.tidepool.simulation;

import dev.tidepool.runtime.replication.Transport;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A call that one node keeps open to another. It behaves as a real transport does: when it is cut
 * or a node dies, messages vanish at once, but the ends only learn of it after a silence. Once it
 * is whole again it is redialled, as a new link.
 */
final class Connection {
  private static final Duration SILENCE_UNTIL_DOWN = Duration.ofSeconds(3);
  private static final Duration MAX_REDIAL = Duration.ofSeconds(1);
  private static final long MIN_LATENCY_NANOS = 200_000;
  private static final Duration MAX_JITTER = Duration.ofMillis(1);

  private final SimulatedNode one;
  private final SimulatedNode other;
  private final Timeline timeline;
  private final Weather weather;
  private boolean cutForth;
  private boolean cutBack;
  private boolean hungUp;
  private @Nullable Session session;
  private long changes;

  Connection(SimulatedNode one, SimulatedNode other, Timeline timeline, Weather weather) {
    this.one = one;
    this.other = other;
    this.timeline = timeline;
    this.weather = weather;
  }

  /** Returns whether that changed anything. A link that is cut one way goes down like any other. */
  boolean setCut(boolean forth, boolean back) {
    if (cutForth == forth && cutBack == back) return false;
    cutForth = forth;
    cutBack = back;
    onChange();
    return true;
  }

  void hangUp() {
    hungUp = true;
    changes++;
    if (session != null) timeline.work(0, session::end);
  }

  /** To be called when a node at either end starts or stops. */
  void onChange() {
    long change = ++changes;
    Session current = session;
    if (current != null && !current.bothEndsLive()) {
      session = null;
      timeline.work(SILENCE_UNTIL_DOWN.toNanos(), current::end);
    }
    boolean cut = cutForth || cutBack;
    if (session == null && !cut && !hungUp && other.isRunning()) {
      timeline.work(weather.nanosUpTo(MAX_REDIAL), () -> dial(change));
    } else if (session != null && cut) {
      timeline.work(SILENCE_UNTIL_DOWN.toNanos(), () -> timeOut(change));
    }
  }

  private void dial(long change) {
    Transport.Listener first = one.listener();
    Transport.Listener second = other.listener();
    if (change != changes || first == null || second == null) return;
    var opened = new Session(new End(one, first), new End(other, second));
    session = opened;
    opened.begin();
  }

  private void timeOut(long change) {
    if (change == changes && session != null) session.end();
  }

  private record End(SimulatedNode node, Transport.Listener listener) {
    boolean isLive() {
      return node.listener() == listener;
    }
  }

  private final class Session {
    private final Direction forth;
    private final Direction back;
    private boolean ended;

    Session(End first, End second) {
      forth = new Direction(first, second);
      back = new Direction(second, first);
    }

    boolean bothEndsLive() {
      return forth.from.isLive() && back.from.isLive();
    }

    void begin() {
      forth.from.listener.onUp(forth);
      back.from.listener.onUp(back);
    }

    void end() {
      if (ended) return;
      ended = true;
      if (forth.from.isLive()) forth.from.listener.onDown(forth);
      if (back.from.isLive()) back.from.listener.onDown(back);
      if (session == this) {
        session = null;
        onChange();
      }
    }

    private final class Direction implements Transport.Link {
      private final End from;
      private final End to;
      private long sent;
      private long highestArrived;
      private long lastArrivalNanos;

      Direction(End from, End to) {
        this.from = from;
        this.to = to;
      }

      @Override
      public String peer() {
        return to.node.name();
      }

      @Override
      public String address() {
        return peer();
      }

      @Override
      public @Nullable String dialled() {
        return this == forth ? peer() : null;
      }

      @Override
      public boolean hasRoom() {
        return true;
      }

      @Override
      public void send(byte[] message) {
        if (message.length > Transport.MAX_MESSAGE_BYTES) {
          throw new IllegalArgumentException(
              "No link carries " + message.length + " bytes at once.");
        }
        if (isCut() || ended || !from.isLive()) return;
        FaultRates rates = weather.rates();
        if (weather.strikes(Fault.DROP, rates.drop())) return;
        long number = ++sent;
        long arrival = timeline.nowNanos() + MIN_LATENCY_NANOS + weather.nanosUpTo(MAX_JITTER);
        if (weather.strikes(Fault.DELAY, rates.delay()))
          arrival += weather.nanosUpTo(rates.maxDelay());
        if (weather.chance(rates.reorder())) {
          // It leaves the queue. Whether another overtakes it shows when it arrives.
          arrival += weather.nanosUpTo(rates.maxDelay());
        } else {
          arrival = Math.max(arrival, lastArrivalNanos);
          lastArrivalNanos = arrival;
        }
        long delay = arrival - timeline.nowNanos();
        timeline.work(delay, () -> arrive(number, message));
        if (weather.chance(rates.repeat())) {
          timeline.work(delay + weather.nanosUpTo(rates.maxDelay()), () -> arriveAgain(message));
        }
      }

      @Override
      public void close() {
        timeline.work(0, Session.this::end);
      }

      private void arrive(long number, byte[] message) {
        if (!deliver(message)) return;
        if (number < highestArrived) weather.count(Fault.REORDER);
        highestArrived = Math.max(highestArrived, number);
      }

      private void arriveAgain(byte[] message) {
        if (deliver(message)) weather.count(Fault.REPEAT);
      }

      private boolean isCut() {
        return this == forth ? cutForth : cutBack;
      }

      /** What a node sent just before it died still arrives. */
      private boolean deliver(byte[] message) {
        if (isCut() || ended || !to.isLive()) return false;
        weather.noteDelivery(timeline.nowNanos(), message);
        to.listener.onMessage(this == forth ? back : forth, message);
        return true;
      }
    }
  }
}
