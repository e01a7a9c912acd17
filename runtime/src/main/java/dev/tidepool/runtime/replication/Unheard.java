package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.horizon.Fact;
import dev.tidepool.runtime.log.StreamEnd;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The facts that a peer has told and the roster has yet to hear. Promises wait until this node
 * holds all that the peer had announced with them. A restore may have made an author forget events
 * that the peer holds, and then no promise but the peer's keeps the horizon from passing them.
 */
final class Unheard {
  private static final class Round {
    final Map<String, Fact> promises = new LinkedHashMap<>();
    final Map<String, Long> ends = new HashMap<>();
  }

  private final List<Fact> others = new ArrayList<>();

  /** It takes nothing more, or under steady load its turn would never come. */
  private Round waiting = new Round();

  private Round next = new Round();

  void noteHeld(StreamEnd announced) {
    next.ends.put(announced.stream(), announced.end());
  }

  void addAll(List<Fact> facts) {
    for (Fact fact : facts) {
      if (fact instanceof Fact.Promise) next.promises.put(fact.subject(), fact);
      else others.add(fact);
    }
  }

  boolean isEmpty() {
    return others.isEmpty() && waiting.promises.isEmpty() && next.promises.isEmpty();
  }

  List<Fact> take(Catalogue held, boolean withPromises) {
    var facts = new ArrayList<>(others);
    others.clear();
    while (withPromises && hasAllArrived(held) && !isEmpty()) {
      facts.addAll(waiting.promises.values());
      waiting = next;
      next = new Round();
    }
    return facts;
  }

  private boolean hasAllArrived(Catalogue held) {
    for (var ends = waiting.ends.entrySet().iterator(); ends.hasNext(); ends.remove()) {
      Map.Entry<String, Long> end = ends.next();
      if (held.endOf(end.getKey()) < end.getValue()) return false;
    }
    return true;
  }
}
