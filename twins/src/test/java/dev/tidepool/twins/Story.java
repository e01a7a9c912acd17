package dev.tidepool.twins;

import dev.tidepool.Fish;
import dev.tidepool.Metadata;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Feeds one twin its events, with a clock that the test moves. */
final class Story<S, E> {
  private final Fish<S, E> fish;
  private S state;
  private long count;
  private Instant now = Instant.EPOCH;

  Story(Fish<S, E> fish) {
    this.fish = fish;
    this.state = fish.initialState("1");
  }

  Story<S, E> atMinute(int minute) {
    now = Instant.EPOCH.plus(Duration.ofMinutes(minute));
    return this;
  }

  Story<S, E> then(E event) {
    long micros = now.toEpochMilli() * 1000;
    state =
        fish.onEvent(state, event, new Metadata(count, "s", count, micros, "a", List.of(), null));
    count++;
    return this;
  }

  S state() {
    return state;
  }
}
