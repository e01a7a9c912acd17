package dev.tidepool.simulation.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.simulation.Fault;
import dev.tidepool.twins.Case;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
  private static final Instant MONDAY = Instant.parse("2025-03-17T06:00:00Z");

  @Property(tries = 10, seed = "1")
  void routesAreInTimeOrderAndTiesInTheOrderOfTheLog(@ForAll long seed) {
    var random = new Random(seed);
    var log = new ArrayList<RecordedStep>();
    for (int i = 0; i < 60; i++) {
      Instant time = MONDAY.plus(Duration.ofHours(random.nextInt(12)));
      log.add(new RecordedStep("c" + i % 4, "a" + i % 7, "d" + random.nextInt(6), time));
    }
    log.add(log.get(0));
    Replay.Outcome outcome = replay(log, seed);
    assertThat(outcome.converged()).isTrue();
    assertThat(outcome.cases()).hasSize(4);
    outcome.cases().forEach((id, state) -> assertThat(state.route()).isEqualTo(routeIn(log, id)));
  }

  @Test
  void evenOneHandoverIsPartitionedAndTimeTravels() {
    Replay.Outcome outcome = replay(handover(MONDAY, MONDAY.plusSeconds(60)), 1);
    assertThat(outcome.faults()).containsEntry(Fault.PARTITION, 1L);
    assertThat(outcome.timeTravels()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1899, 1969, 2150, 9800})
  void aLogOfAnyCenturyKeepsItsTimes(int year) {
    var first = OffsetDateTime.parse("2000-12-31T23:59:59.123456789Z").withYear(year);
    List<RecordedStep> log = handover(first.toInstant(), first.plusYears(199).toInstant());
    assertThat(replay(log, 1).cases().get("7").route()).isEqualTo(routeIn(log, "7"));
  }

  @Test
  void idsThatOnlyComposeTheirAccentsDifferentlyAreOneCase() {
    var log =
        List.of(
            new RecordedStep("\u00e9", "cut", "saw", MONDAY),
            new RecordedStep("e\u0301", "pack", "saw", MONDAY));
    Replay.Outcome outcome = replay(log, 1);
    assertThat(outcome.converged()).isTrue();
    assertThat(outcome.cases()).containsOnlyKeys("\u00e9");
  }

  @Test
  void tooLargeALogIsRefusedBeforeItRuns() {
    assertThatThrownBy(() -> new Replay(rowsOnDevices(1_001, 1_001), 1))
        .hasMessageContaining("1,001 devices");
    assertThatThrownBy(() -> new Replay(rowsOnDevices(20_000, 500), 1))
        .hasMessageContaining("at most 10,000 of the 20,000 rows");
    assertThatThrownBy(() -> Limits.check(rowsOnDevices(5_000, 500), 500, 1L << 30))
        .hasMessageContaining("-Xmx4g");
  }

  private static Replay.Outcome replay(List<RecordedStep> log, long seed) {
    return new Replay(log, seed).run(done -> {});
  }

  private static List<RecordedStep> handover(Instant first, Instant second) {
    return List.of(
        new RecordedStep("7", "cut", "saw", first), new RecordedStep("7", "pack", "robot", second));
  }

  private static List<RecordedStep> rowsOnDevices(int rows, int devices) {
    return IntStream.range(0, rows)
        .mapToObj(i -> new RecordedStep("7", "cut", "d" + i % devices, MONDAY))
        .toList();
  }

  private static List<Case.Step> routeIn(List<RecordedStep> log, String id) {
    return log.stream()
        .filter(step -> step.caseId().equals(id))
        .sorted(Comparator.comparing(RecordedStep::time))
        .map(step -> new Case.Step(step.activity(), step.device(), step.time()))
        .toList();
  }
}
