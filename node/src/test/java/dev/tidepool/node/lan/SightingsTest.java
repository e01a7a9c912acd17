package dev.tidepool.node.lan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SightingsTest {
  @ParameterizedTest
  @ValueSource(strings = {"ab a", "ab ba", "ac abc", "a b ab"})
  void aRouteThatShrinksOrChangesIsCaught(String routes) {
    assertThat(seen(routes).contradictions()).isNotEmpty();
  }

  @Test
  void aRouteMayStandStillOrGrow() {
    Sightings sightings = seen("a a abc abc");
    assertThat(sightings.contradictions()).isEmpty();
    assertThat(sightings.advances()).isEqualTo(2);
  }

  private static Sightings seen(String routes) {
    var sightings = new Sightings();
    for (String route : routes.split(" ", -1))
      sightings.add(route.chars().mapToObj(Character::toString).toList());
    return sightings;
  }
}
