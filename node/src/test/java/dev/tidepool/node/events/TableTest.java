package dev.tidepool.node.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.node.client.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
  private final StringWriter out = new StringWriter();
  private final List<String> notes = new ArrayList<>();
  private final Table table = new Table(new PrintWriter(out), notes::add, 40);

  @Test
  void fieldsBecomeColumnsAndNumbersAlignRight() throws IOException {
    add("event", "{\"part\":\"歯車\",\"qty\":5}");
    add("antiEvent", "{\"part\":\"a\\u001b\",\"qty\":12.50}");
    table.pause();

    assertThat(out.toString().lines())
        .containsExactly(
            "  part       qty", "  ───────  ─────", "  歯車         5", "- a\\u001b  12.50");
  }

  @Test
  void aLaterPageGetsAHeaderOnlyIfItNeedsOne() throws IOException {
    for (String payload : List.of("{\"a\":\"x\"}", "{\"a\":\"y\"}", "{\"b\":\"z\"}")) {
      add("event", payload);
      table.pause();
    }

    assertThat(out.toString().lines())
        .containsExactly("  a", "  ─", "  x", "  y", "", "  a  b", "  ─  ─", "     z");
  }

  @Test
  void textIsCutToFitButNumbersAreNotAndANoteSaysSo() throws IOException {
    add("event", "{\"text\":\"%s\",\"n\":12345678901234567}".formatted("x".repeat(100)));
    table.pause();
    table.finish();

    assertThat(out.toString().lines())
        .last()
        .isEqualTo("  " + "x".repeat(18) + "…  12345678901234567");
    assertThat(notes).singleElement().asString().contains("cut to fit", "--lines");
  }

  private void add(String type, String payload) throws IOException {
    table.add(new Results.Item(type, ("{\"payload\":" + payload + "}").getBytes(UTF_8)));
  }
}
