package dev.tidepool.runtime.horizon;

import dev.tidepool.runtime.host.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A node's wall clock, unless its peers outvote it: at least two clocks agree with each other and
 * not with it, and more than agree with it. Any thread may read it.
 */
public final class SwarmClock implements Clock {
  /** Clocks that differ by no more than this agree. */
  public static final long TOLERANCE_MICROS = TimeUnit.SECONDS.toMicros(5);

  /** A few witnesses make a vote, and each change of their number costs a message on every link. */
  private static final int MAX_WITNESSES = 3;

  /**
   * A node's clock at one moment.
   *
   * @param usedMicros the time that it goes by
   * @param witnesses how many of its peers' clocks, beside the listener's, agree with its wall
   *     clock
   */
  public record Reading(long wallMicros, long usedMicros, int witnesses) {
    public Reading plus(long micros) {
      return new Reading(wallMicros + micros, usedMicros + micros, witnesses);
    }
  }

  /** Agreeing clocks, as they read when this node's monotonic clock reads 0. */
  private record Camp(long micros, int size) {}

  private record Votes(List<Camp> camps, @Nullable Camp winner) {}

  private final Clock own;

  /** Against the monotonic clock, so that a step of this node's wall clock shows at once. */
  private final Map<String, Reading> peers = new TreeMap<>();

  private volatile Votes votes = new Votes(List.of(), null);
  private volatile Runnable onChange = () -> {};

  public SwarmClock(Clock own) {
    this.own = own;
  }

  @Override
  public long monotonicNanos() {
    return own.monotonicNanos();
  }

  @Override
  public long wallMicros() {
    long wall = own.wallMicros();
    Votes now = votes;
    return now.winner() == null ? wall : wall - skewOf(wall - monotonicMicros(), now);
  }

  /** How far the node's wall clock is ahead of those that outvote it, or 0. */
  public long skewMicros() {
    return skewOf(epochMicros(), votes);
  }

  /** What the wall clock read when the monotonic one read 0. It moves when the clock is set. */
  public long epochMicros() {
    return own.wallMicros() - monotonicMicros();
  }

  /** This node's clock, as told to a peer. */
  public synchronized Reading readingFor(String nodeId) {
    long epoch = epochMicros();
    int witnesses = 0;
    for (Map.Entry<String, Reading> peer : peers.entrySet()) {
      if (!peer.getKey().equals(nodeId) && agree(peer.getValue().wallMicros(), epoch)) witnesses++;
    }
    return new Reading(epoch, epoch - skewOf(epoch, votes), Math.min(witnesses, MAX_WITNESSES))
        .plus(monotonicMicros());
  }

  /** Takes what a peer's clock reads now, or null once there is no link to it. */
  public void note(String nodeId, @Nullable Reading reading) {
    synchronized (this) {
      Camp winner = votes.winner();
      boolean wasOutvoted = skewMicros() != 0;
      if (reading == null) peers.remove(nodeId);
      else peers.put(nodeId, reading.plus(-monotonicMicros()));
      var camps = new ArrayList<Camp>();
      for (Reading peer : peers.values()) camps.add(campOf(peer));
      Camp largest =
          camps.stream()
              .max(Comparator.comparingInt(Camp::size))
              .filter(camp -> camp.size() > 1)
              .orElse(null);
      // A wrong clock does not come right by losing its links.
      votes = new Votes(camps, largest == null && wasOutvoted ? winner : largest);
    }
    onChange.run();
  }

  /** To be called when the wall clock has been set. */
  public void noteStep() {
    onChange.run();
  }

  void onChange(Runnable task) {
    onChange = task;
  }

  /** How far a linked peer's wall clock is ahead of this node's time. */
  synchronized OptionalLong skewOfPeer(String nodeId) {
    Reading peer = peers.get(nodeId);
    return peer == null
        ? OptionalLong.empty()
        : OptionalLong.of(peer.wallMicros() + monotonicMicros() - wallMicros());
  }

  synchronized boolean hasPeers() {
    return !peers.isEmpty();
  }

  /** The latest time that a linked peer goes by. */
  synchronized long confirmedMicros() {
    long latest = Long.MIN_VALUE;
    for (Reading peer : peers.values())
      latest = Math.max(latest, peer.usedMicros() + monotonicMicros());
    return latest;
  }

  private Camp campOf(Reading peer) {
    int seen = 0;
    for (Reading other : peers.values()) {
      if (agree(peer.wallMicros(), other.wallMicros())) seen++;
    }
    return new Camp(peer.wallMicros(), Math.max(seen, 1 + peer.witnesses()));
  }

  private static long skewOf(long epoch, Votes votes) {
    Camp winner = votes.winner();
    if (winner == null || agree(epoch, winner.micros())) return 0;
    for (Camp camp : votes.camps()) {
      if (agree(epoch, camp.micros()) && camp.size() + 1 >= winner.size()) return 0;
    }
    return epoch - winner.micros();
  }

  private static boolean agree(long one, long other) {
    return Math.abs(one - other) <= TOLERANCE_MICROS;
  }

  private long monotonicMicros() {
    return own.monotonicNanos() / 1_000;
  }
}
