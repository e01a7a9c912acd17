package dev.tidepool.node.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.node.cli.ScratchFile;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ScratchListTest {
  @Test
  void sortsAcrossManyRunsAndKeepsTheOrderOfEquals() throws IOException {
    var random = new Random(1);
    var rows = new ArrayList<Row>();
    for (int line = 1; line <= 20_000; line++) {
      rows.add(
          new Row(
              line,
              List.of("ä".repeat(random.nextInt(200)), ""),
              Instant.ofEpochSecond(random.nextInt(-50, 50), 7)));
    }
    Comparator<Row> byTime = Comparator.comparing(Row::time);
    try (var file = new ScratchFile()) {
      var list = new ScratchList<>(file, Row::write, Row::read);
      assertThat(list.sorted(byTime).stream()).isEmpty();
      rows.forEach(list::add);
      assertThat(list.sorted(byTime).stream().toList())
          .isEqualTo(rows.stream().sorted(byTime).toList());
      assertThat(list.stream().toList()).isEqualTo(rows);
    }
  }
}
