package dev.tidepool.runtime.aql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.AqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The expected values are model-derived from reading Actyx's source, and not from running it. */
class ConformanceTest {
  private static final Comparator<JsonNode> NUMBERS_BY_VALUE =
      (a, b) ->
          a.isNumber() && b.isNumber()
              ? a.decimalValue().compareTo(b.decimalValue())
              : a.equals(b) ? 0 : 1;

  private final Bench bench = new Bench();

  @TestFactory
  Stream<DynamicTest> cases() throws IOException {
    List<String> cases = Files.readAllLines(Path.of("src/test/resources/aql/cases.jsonl"));
    assertThat(cases).hasSize(161);
    return cases.stream()
        .map(Bench::parse)
        .map(one -> dynamicTest(one.get("name").asText(), () -> check(one)));
  }

  private void check(JsonNode one) {
    String query = one.get("query").asText();
    if (one.path("rejected").asBoolean()) {
      assertThatThrownBy(() -> bench.query(query), query).isInstanceOf(AqlException.Syntax.class);
      return;
    }
    List<JsonNode> items = Bench.lines(bench.query(query)).stream().map(Bench::parse).toList();
    var payloads = Bench.JSON.createArrayNode();
    items.stream()
        .filter(item -> item.has("payload"))
        .forEach(item -> payloads.add(item.get("payload")));
    assertThat(payloads.equals(NUMBERS_BY_VALUE, one.get("results")))
        .as("%s gave %s", one, items)
        .isTrue();
    assertThat(items.stream().anyMatch(item -> item.has("severity")))
        .as("%s gave %s", one, items)
        .isEqualTo(one.path("diagnostics").asBoolean());
  }
}
