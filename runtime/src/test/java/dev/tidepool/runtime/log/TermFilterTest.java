package dev.tidepool.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TermFilterTest {
  @Test
  void itKnowsItsTermsAndTurnsAwayNearlyAllOthers() {
    var filled = new TermFilter(3_500);
    for (int id = 40_000; id < 43_500; id++) filled.add("workpiece:w" + id);
    var filter = new TermFilter(filled.bits());

    List<Integer> passed =
        IntStream.range(0, 200_000)
            .filter(id -> filter.mayHave(TermFilter.Probe.of("workpiece:w" + id)))
            .boxed()
            .toList();

    assertThat(passed.stream().filter(id -> id >= 40_000 && id < 43_500)).hasSize(3_500);
    assertThat(passed).hasSizeLessThan(3_500 + 400);
  }
}
