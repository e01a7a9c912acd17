package dev.tidepool.benchmarks.factory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.tidepool.NewEvent;
import dev.tidepool.twins.Case;
import dev.tidepool.twins.CaseEvent;
import dev.tidepool.twins.CaseFish;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The public log of a machine shop's work orders, in the order of its file. */
public record JobShop(List<Row> rows) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu/MM/dd HH:mm:ss.SSS", Locale.ROOT);

  /** A step of the case with this id. */
  public record Row(String id, Case.Step step) {
    public NewEvent tagged() {
      return CaseFish.CASE
          .withId(id)
          .event(new CaseEvent.Performed(step.activity(), step.device(), step.time()));
    }
  }

  public static JobShop read(Path file) throws IOException {
    try (MappingIterator<JsonNode> lines =
        new CsvMapper()
            .readerFor(JsonNode.class)
            .with(CsvSchema.emptySchema().withHeader())
            .readValues(file.toFile())) {
      return new JobShop(lines.readAll().stream().map(JobShop::rowOf).toList());
    }
  }

  private static Row rowOf(JsonNode line) {
    Instant time =
        LocalDateTime.parse(line.required("Complete Timestamp").asText(), TIME)
            .toInstant(ZoneOffset.UTC);
    return new Row(
        line.required("Case ID").asText(),
        new Case.Step(
            line.required("Activity").asText(), line.required("Resource").asText(), time));
  }

  /** Each copy has cases of its own. */
  public List<Row> times(int copies) {
    return IntStream.range(0, copies)
        .boxed()
        .flatMap(copy -> rows.stream().map(row -> new Row(row.id + "/" + copy, row.step)))
        .toList();
  }
}
