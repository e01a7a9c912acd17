package dev.tidepool.runtime.folding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.NewEvent;
import dev.tidepool.Pond;
import dev.tidepool.Tag;
import dev.tidepool.Tags;
import dev.tidepool.TwinStatus;
import dev.tidepool.Where;
import dev.tidepool.runtime.Tidepool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On real threads, one of which decodes ahead of the fold. */
class LongFoldTest {
  record Reading(int value) {}

  private static final Tag<Reading> SENSOR = Tag.of("sensor", Reading.class);

  static final class Checksum implements Fish<Long, Reading> {
    @Override
    public FishType type() {
      return FishType.of("checksum", 1);
    }

    @Override
    public Where<Reading> where(String id) {
      return SENSOR;
    }

    @Override
    public Long initialState(String id) {
      return 0L;
    }

    @Override
    public Long onEvent(Long state, Reading event, Metadata meta) {
      return 31 * state + event.value();
    }
  }

  @Test
  void t3_itTakesEachEventOnceInOrderAndCountsThoseThatDoNotDecode(@TempDir Path folder) {
    var events = new ArrayList<NewEvent>();
    long expected = 0;
    for (int i = 0; i < 40_000; i++) {
      boolean isOdd = i % 1_000 == 999;
      events.add(
          isOdd
              ? Tags.named("sensor").event(Map.of("value", "high"))
              : SENSOR.event(new Reading(i)));
      if (!isOdd) expected = 31 * expected + i;
    }
    try (Pond pond = Tidepool.open(folder)) {
      pond.publish(events).join();

      TwinStatus<Long> status = pond.register(new Checksum()).spawn("all").status().join();

      assertThat(status.state()).isEqualTo(expected);
      assertThat(status.skipped()).isEqualTo(40);
    }
  }
}
