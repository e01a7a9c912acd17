package dev.tidepool.runtime.folding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FrozenValuesTest {
  private record Shelf(List<String> parts) {}

  private record Store(Map<Integer, Shelf> shelves) {}

  private static Map<Integer, Shelf> shelves(Shelf last) {
    var shelves = new HashMap<Integer, Shelf>();
    for (int i = 0; i < 100; i++) shelves.put(i, new Shelf(List.of("part" + i)));
    shelves.put(100, last);
    return Map.copyOf(shelves);
  }

  @Test
  void nestedCopiesAreFrozenAlsoIfTheyWereFirstMetInsideAState() {
    Map<Integer, Shelf> shelves = shelves(new Shelf(List.of()));
    StateDigest.ofMutableParts(new Store(shelves));

    assertThat(FrozenValues.isFrozen(shelves)).isTrue();
  }

  @Test
  void t5_oneChangeableListDeepInALargeCopyIsStillWatched() {
    var parts = new ArrayList<String>();
    var state = new Store(shelves(new Shelf(Collections.unmodifiableList(parts))));
    long before = StateDigest.ofMutableParts(state);
    assertThat(StateDigest.ofMutableParts(state)).isEqualTo(before);

    parts.add("bolt");

    assertThat(StateDigest.ofMutableParts(state)).isNotEqualTo(before);
  }
}
