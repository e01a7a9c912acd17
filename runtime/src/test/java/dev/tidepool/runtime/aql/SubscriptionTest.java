package dev.tidepool.runtime.aql;

import static dev.tidepool.runtime.aql.Bench.event;
import static dev.tidepool.runtime.aql.Bench.story;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.AqlException;
import dev.tidepool.OffsetMap;
import dev.tidepool.runtime.fixtures.Device;
import java.util.List;
import org.junit.jupiter.api.Test;

class SubscriptionTest {
  private final Bench bench = new Bench();
  private final Device a = new Device("a");
  private final Device b = new Device("b");

  @Test
  void storedEventsThenOffsetsThenEachArrivalOnce() {
    bench.receive(a.write(5, event("t", 1)), b.write(3, event("t", 2)));
    Results live = bench.subscribe("FROM 't' ORDER DESC");
    bench.receive(a.write(9, event("t", 3)));
    assertThat(story(live)).containsExactly("2", "1", "offsets", "3");
    bench.receive(b.write(4, event("t", 4)), b.write(6, event("other", 5)));
    assertThat(bench.wakeUps).hasValue(2);
    assertThat(story(live)).containsExactly("4");
    bench.engine.close();
    assertThat(bench.wakeUps).hasValue(3);
    assertThat(story(live)).containsExactly("error");
  }

  @Test
  void anAggregateRetractsWhatHasChanged() {
    Results max = bench.subscribe("FROM 't' AGGREGATE MAX(_) SELECT _ * 10");
    Results product = bench.subscribe("FROM 't' AGGREGATE MAX(_) AGGREGATE PRODUCT(_)");
    Results min = bench.subscribe("FROM 't' AGGREGATE MAX(_) AGGREGATE MIN(_)");
    bench.receive(a.write(1, event("t", 0)));
    assertThat(story(max)).containsExactly("warning", "offsets", "0");
    assertThat(story(product)).endsWith("0");
    assertThat(story(min)).endsWith("0");
    bench.receive(a.write(2, event("t", 4)), a.write(3, event("t", 7)));
    assertThat(story(max)).containsExactly("anti 0", "70");
    assertThat(story(product)).containsExactly("anti 0", "7");
    assertThat(story(min)).containsExactly("error");
    bench.receive(a.write(4, event("t", 1)));
    assertThat(story(max)).isEmpty();
  }

  @Test
  void aFullLimitEndsItAfterTheOffsets() {
    bench.receive(a.write(1, event("t", 1)), a.write(2, event("t", 2)));
    Results live = bench.subscribe("FROM 't' LIMIT 1");
    assertThat(story(live)).containsExactly("1", "offsets");
    assertThat(live.next()).isEqualTo(Step.Gap.ENDED);
  }

  @Test
  void aMonotonicOneMarksTheLastOfABurstAndTravels() {
    bench.receive(a.write(10, event("t", 1)));
    Results live = bench.subscribeMonotonic("FROM 't' FILTER _ < 9", OffsetMap.EMPTY);
    assertThat(story(live)).containsExactly("1", "offsets");
    bench.receive(
        a.write(12, event("t", 3)), b.write(11, event("t", 2)), a.write(15, event("t", 9)));
    assertThat(story(live)).containsExactly("2", "3 caught up");
    OffsetMap seen = bench.log.offsets();
    bench.receive(b.write(13, event("t", 4)));
    assertThat(story(live)).containsExactly("timeTravel 13");
    assertThat(live.next()).isEqualTo(Step.Gap.ENDED);
    assertThat(story(bench.subscribeMonotonic("FROM 't'", seen))).containsExactly("timeTravel 13");
  }

  @Test
  void whatCannotBeLiveIsRefused() {
    for (String text : List.of("FROM [1]", "FROM 't' SELECT 1, 2", "FROM 't' SELECT FROM 'u'")) {
      assertThatThrownBy(() -> bench.subscribe(text)).isInstanceOf(AqlException.Unsupported.class);
    }
    assertThatThrownBy(() -> bench.subscribeMonotonic("FROM 't' LIMIT 1", OffsetMap.EMPTY))
        .isInstanceOf(AqlException.Unsupported.class);
    assertThat(story(bench.subscribe("FROM `{nobody}`"))).containsExactly("error");
  }

  @Test
  void ofEventsThatShareAKeyOneCounts() {
    bench.receive(a.write(5, event("t", 1).withKey("k")));
    bench.receive(b.write(3, event("t", 2).withKey("k")));
    assertThat(story(bench.query("FROM 't'"))).containsExactly("2", "offsets");
    assertThat(story(bench.subscribe("FROM 't'"))).containsExactly("1", "offsets");
    assertThat(Bench.lines(bench.query("PRAGMA repeats := keep\nFROM 't'")))
        .filteredOn(line -> line.contains("\"idempotencyKey\":\"k\""))
        .hasSize(2);
  }
}
