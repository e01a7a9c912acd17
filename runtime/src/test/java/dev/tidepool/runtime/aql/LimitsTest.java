package dev.tidepool.runtime.aql;

import static dev.tidepool.runtime.aql.Bench.story;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.AqlException;
import dev.tidepool.Tags;
import dev.tidepool.runtime.fixtures.Device;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows Q1 and Q2. The log has hundreds of small blocks, and laziness shows in how few are read. */
class LimitsTest {
  private final Bench bench = new Bench(64 << 10);

  @BeforeEach
  void fill() {
    var device = new Device("a");
    for (int first = 0; first < 20_000; first += 2_000) {
      bench.receive(
          IntStream.range(first, first + 2_000)
              .mapToObj(
                  i -> device.write(i + 1, i * 1_000_000L, Tags.named("t", "t:" + i).event(i)))
              .toArray(StoredEvent[]::new));
    }
    bench.blocksRead.set(0);
  }

  @Test
  void q1_longChainsAreAnswered() {
    String tags =
        IntStream.range(0, 10_000)
            .mapToObj(i -> "'t' & 't:" + 2 * i + "'")
            .collect(Collectors.joining("|"));
    assertThat(story(bench.query("FROM " + tags + " AGGREGATE SUM(1)"))).startsWith("10000");
    assertThat(
            story(
                bench.query("FROM [0" + "+1".repeat(50_000) + ", " + "!".repeat(50_001) + "TRUE]")))
        .startsWith("50000", "false");
    assertThat(story(bench.query("FROM [1]" + " SELECT _ + 1".repeat(1_000)))).startsWith("1001");
    assertThat(story(bench.query("FROM [".repeat(128) + "1" + "]".repeat(128)))).hasSize(2);
  }

  @Test
  void q1_textPastALimitIsRefused() {
    for (String piece : List.of("(", "[", "`{", "[FROM ", " ".repeat(50))) {
      assertThatThrownBy(() -> bench.query("FROM " + piece.repeat(100_000)))
          .isInstanceOf(AqlException.OverLimit.class);
    }
  }

  @Test
  void q2_valuesThatBlowUpEndTheQuery() {
    for (String stage : List.of("`{_}{_}`", "[_, _]", "[[[[[[[[[[_]]]]]]]]]]")) {
      assertThat(Bench.lines(bench.query("FROM ['x']" + (" SELECT " + stage).repeat(60))))
          .singleElement()
          .asString()
          .contains("\"error\"", "past the limit");
    }
    assertThat(story(bench.query("FROM [FROM 't' SELECT FROM 't' END END ?? 0]")))
        .containsExactly("error");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'t' LIMIT 1",
        "'t' AGGREGATE LAST(_)",
        "'t:777'",
        "KEY >= 900 & KEY < 905",
        "'t' & TIME >= 1970-01-01T01:00Z & TIME < 1970-01-01T01:00:05Z"
      })
  void q2_onlyTheBlocksThatMatterAreRead(String source) {
    assertThat(story(bench.query("FROM " + source))).hasSizeBetween(2, 6);
    assertThat(bench.blocksRead).hasValueLessThan(3);
  }

  @Test
  void q2_aReaderThatStallsCausesNoWork() {
    assertThat(bench.query("FROM allEvents").next()).isInstanceOf(Item.Result.class);
    assertThat(bench.blocksRead).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"FROM appId(nobody)", "FROM 't' FILTER IsDefined(FROM 't' FILTER FALSE)"})
  void q2_cancellingStopsTheWorkWithinOneCall(String text) {
    Results results = bench.query(text);
    bench.onBlockRead =
        () -> {
          if (bench.blocksRead.get() == 5) results.cancel();
        };
    assertThat(results.next()).isEqualTo(Step.Gap.ENDED);
    assertThat(bench.blocksRead).hasValue(5);
  }
}
