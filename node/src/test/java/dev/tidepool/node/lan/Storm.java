package dev.tidepool.node.lan;

import dev.tidepool.node.processes.NodeProcess;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Faults in rounds, drawn from a seed. */
final class Storm {
  enum Fault {
    SPLIT,
    ONE_WAY,
    LOSS,
    KILL,
    PAUSE,
    LONG_PAUSE
  }

  private static final Duration LONG_PAUSE = Duration.ofSeconds(30);

  private final Random random;
  private final List<Host> hosts;
  private final List<NodeProcess> nodes;
  private final Map<Fault, Long> fired = new EnumMap<>(Fault.class);
  private final Deque<Fault> deck = new ArrayDeque<>();

  Storm(long seed, List<Host> hosts, List<NodeProcess> nodes) {
    random = new Random(seed);
    this.hosts = hosts;
    this.nodes = nodes;
  }

  /**
   * Two faults at once, for some seconds. The kinds are dealt like cards, so each gets its turn.
   */
  void round() throws InterruptedException {
    round(nodes);
  }

  /** Rounds among the others, while one node is stopped. */
  void longPause() throws InterruptedException {
    List<NodeProcess> drawn = shuffled(nodes);
    long endNanos = System.nanoTime() + LONG_PAUSE.toNanos();
    tell("LONG_PAUSE of " + drawn.get(0));
    drawn.get(0).pause();
    for (int i = 0; i < 3; i++) round(drawn.subList(1, drawn.size()));
    TimeUnit.NANOSECONDS.sleep(endNanos - System.nanoTime());
    drawn.get(0).resume();
    fired.merge(Fault.LONG_PAUSE, 1L, Long::sum);
  }

  /** Datagrams that the kernel dropped, and signals that were delivered. */
  Map<Fault, Long> fired() {
    return fired;
  }

  private void round(List<NodeProcess> awake) throws InterruptedException {
    List<NodeProcess> victims = shuffled(awake);
    List<Runnable> endings = List.of(begin(draw(), victims.get(0)), begin(draw(), victims.get(1)));
    // A link counts as down after 3 s, so some faults are noticed and some are not.
    Thread.sleep(1_000 + random.nextInt(5_000));
    for (Host host : hosts) {
      host.heal()
          .forEach((fault, datagrams) -> fired.merge(Fault.valueOf(fault), datagrams, Long::sum));
    }
    endings.forEach(Runnable::run);
    tell("healed");
  }

  /** Returns what ends the fault, apart from healing the network. */
  private Runnable begin(Fault fault, NodeProcess victim) {
    if (fault == Fault.KILL || fault == Fault.PAUSE) {
      tell(fault + " of " + victim);
      if (fault == Fault.KILL) victim.kill();
      else victim.pause();
      fired.merge(fault, 1L, Long::sum);
      return fault == Fault.KILL ? () -> NodeProcess.start(victim) : victim::resume;
    }
    if (fault == Fault.LOSS) {
      int percent = 10 + random.nextInt(31);
      tell("LOSS of " + percent + "%");
      hosts.forEach(host -> host.drop(fault.name(), "numgen random mod 100 < " + percent));
    } else {
      cut(fault);
    }
    return () -> {};
  }

  private void cut(Fault fault) {
    List<Host> drawn = shuffled(hosts);
    List<Host> deaf = drawn.subList(0, 1 + random.nextInt(drawn.size() - 1));
    List<Host> rest = drawn.subList(deaf.size(), drawn.size());
    tell(fault + " around " + deaf.stream().map(host -> host.name).toList());
    deaf.forEach(host -> host.stopHearing(fault.name(), rest));
    if (fault == Fault.SPLIT) rest.forEach(host -> host.stopHearing(fault.name(), deaf));
  }

  private Fault draw() {
    if (deck.isEmpty()) deck.addAll(shuffled(EnumSet.complementOf(EnumSet.of(Fault.LONG_PAUSE))));
    return deck.remove();
  }

  private <T> List<T> shuffled(Collection<T> items) {
    var copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }

  private static void tell(String what) {
    System.out.println(
        LocalTime.now(ZoneId.systemDefault()).truncatedTo(ChronoUnit.MILLIS) + " " + what);
  }
}
