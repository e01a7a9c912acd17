package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.horizon.Fact;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The facts that a peer has told and the roster has yet to hear. They wait for the end of the
 * survey, which may show that this node has lost events. Promises then wait until those are back:
 * if the link went down first, they would let the horizon pass what is still missing.
 */
final class Unheard {
  private final List<Fact> others = new ArrayList<>();
  private final Map<String, Fact> promises = new LinkedHashMap<>();

  void addAll(List<Fact> facts) {
    for (Fact fact : facts) {
      if (fact instanceof Fact.Promise) promises.put(fact.subject(), fact);
      else others.add(fact);
    }
  }

  List<Fact> take(boolean withPromises) {
    var facts = new ArrayList<>(others);
    others.clear();
    if (withPromises) {
      facts.addAll(promises.values());
      promises.clear();
    }
    return facts;
  }
}
