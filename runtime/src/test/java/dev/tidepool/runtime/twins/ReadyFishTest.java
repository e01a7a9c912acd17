package dev.tidepool.runtime.twins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Event;
import dev.tidepool.LatestFish;
import dev.tidepool.Tag;
import dev.tidepool.Twin;
import dev.tidepool.WindowFish;
import dev.tidepool.runtime.fixtures.PondFixture;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReadyFishTest extends PondFixture {
  private static final Tag<Integer> SENSOR = Tag.of("sensor", Integer.class);

  @Test
  void theLatestValueIsTheLastInOrderAndNotTheLastToArrive() {
    Twin<Optional<Integer>> latest =
        pond.register(LatestFish.of("latest", SENSOR::withId)).spawn("s");
    assertThat(latest.state().join()).isEmpty();
    read(20, 2);
    assertThat(latest.state().join()).contains(2);
    read(10, 1);
    assertThat(latest.state().join()).contains(2);
  }

  @Test
  void windowsHoldTheNewestByCountOrByTime() {
    Twin<List<Event<Integer>>> lastTwo =
        pond.register(WindowFish.ofLast(2, "two", SENSOR::withId)).spawn("s");
    Twin<List<Event<Integer>>> lastTen =
        pond.register(WindowFish.ofLast(Duration.ofSeconds(10), "ten", SENSOR::withId)).spawn("s");
    for (int second : new int[] {1, 5, 15, 6, 9}) read(second * 1_000_000L, second);
    assertThat(lastTwo.state().join()).extracting(Event::payload).containsExactly(9, 15);
    assertThat(lastTen.state().join()).extracting(Event::payload).containsExactly(6, 9, 15);
  }

  private void read(long micros, int value) {
    arrive(micros, SENSOR.withId("s").event(value));
  }
}
