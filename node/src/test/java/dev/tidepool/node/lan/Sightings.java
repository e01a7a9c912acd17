package dev.tidepool.node.lan;

import java.util.ArrayList;
import java.util.List;

/** The routes that one twin was seen to have, which must only ever grow towards the final one. */
final class Sightings {
  private final List<String> contradictions = new ArrayList<>();
  private List<String> last = List.of();
  private int advances;

  synchronized void add(List<String> route) {
    int common = 0;
    while (common < Math.min(last.size(), route.size())
        && last.get(common).equals(route.get(common))) common++;
    if (common < last.size()) {
      contradictions.add(
          "step %d of %d was %s, and then %s of %d"
              .formatted(
                  common + 1,
                  last.size(),
                  last.get(common),
                  common < route.size() ? route.get(common) : "none",
                  route.size()));
    } else if (route.size() > last.size()) {
      advances++;
    }
    last = route;
  }

  /** How often the route was seen to have grown. */
  synchronized int advances() {
    return advances;
  }

  /** Empty if each route began with the one before it, and so all are prefixes of the last. */
  synchronized List<String> contradictions() {
    return List.copyOf(contradictions);
  }
}
