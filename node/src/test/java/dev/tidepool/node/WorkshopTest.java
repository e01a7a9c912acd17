package dev.tidepool.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.http.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The sessions of the manual, on the sample. */
class WorkshopTest extends WithShell {
  private static final String SAMPLE = "../samples/workshop.csv";
  private static final String LATEST_ACTIVITY = "FROM 'order:WO-101' AGGREGATE LAST(_.Step)";
  private static final String NEVER_PACKED =
      """
      FROM 'order' FILTER _.Step = 'Cut'
      LET packed := FROM `order:{_.Order}` FILTER _.Step = 'Pack' END
      FILTER !IsDefined(packed[0])
      SELECT _.Order
      """;

  @Test
  void theManualsTwoQuestions() throws IOException {
    importOrders(SAMPLE);
    assertThat(shell.ok("query", NEVER_PACKED, "--json")).isEqualTo("[]\n");
    shell.ok("publish", "--id", "order:WO-113", "{\"Order\":\"WO-113\",\"Step\":\"Cut\"}");

    assertThat(shell.ok("query", LATEST_ACTIVITY, "--payloads")).isEqualTo("\"Pack\"\n");
    assertThat(shell.piping(NEVER_PACKED, "query", "-", "--payloads"))
        .isEqualTo(new Run(0, "\"WO-113\"\n", ""));
    for (String page : List.of("command-line", "tagging")) {
      assertThat(Files.readString(Path.of("../docs", page + ".md")))
          .contains(LATEST_ACTIVITY, NEVER_PACKED);
    }
  }

  @Test
  void ordersThatLackTheirLastStepAreFound() throws IOException {
    List<String> rows =
        Files.readAllLines(Path.of(SAMPLE)).stream()
            .filter(row -> !row.matches("WO-10[17],.*,Pack,.*"))
            .toList();
    importOrders(Files.write(home.resolve("open.csv"), rows).toString());

    assertThat(shell.ok("query", LATEST_ACTIVITY, "--payloads")).isEqualTo("\"Inspect\"\n");
    assertThat(shell.ok("query", NEVER_PACKED, "--payloads").lines())
        .containsExactly("\"WO-101\"", "\"WO-107\"");
  }

  @Test
  void aFishReadsImportedRows() {
    shell.ok(
        "import",
        SAMPLE,
        "--id=case:{Order}",
        "--time=Finished",
        "--set=type=performed",
        "--field=activity=Step",
        "--field=device=Station",
        "--field=time=Finished");
    long second = shell.events().get(1).meta().lamport();

    assertThat(
            TestNode.parse(shell.ok("twin", "case", "WO-101"))
                .get("state")
                .findValuesAsText("activity"))
        .containsExactly("Cut", "Mill", "Deburr", "Inspect", "Pack");
    assertThat(
            TestNode.parse(shell.ok("twin", "case", "WO-101", "--at=" + second))
                .get("state")
                .findValuesAsText("activity"))
        .containsExactly("Cut", "Mill");
    assertThat(shell.run("twin", "cod", "1").status()).isEqualTo(2);
  }

  @Test
  void anExportComesBackTheSameFromAnEmptyNode() {
    importOrders(SAMPLE);
    shell.ok(
        "publish",
        "-t",
        "ü",
        "--key",
        "k",
        "--app",
        "com.acme",
        "[null,1.0,-2,18446744073709551616,0.1234567890123456789012,\"\\n😀\"]");
    String exported = shell.ok("export");

    try (var empty = new Shell(home.resolve("empty"))) {
      assertThat(empty.piping(exported, "import", "-").out()).contains("65 events");
      assertThat(withoutPlaces(empty.ok("export"))).isEqualTo(withoutPlaces(exported));
    }
    assertThat(exported)
        .contains("\"idempotencyKey\":\"k\"", "com.acme", "0.1234567890123456789012");
  }

  @Test
  void warningsGoToStandardErrorAndASyntaxErrorShowsItsPlace() {
    Run warned = shell.run("query", "FROM [{a: 1}, 2] SELECT _.a", "--payloads");
    assertThat(warned).returns(0, Run::status).returns("1\n", Run::out);
    assertThat(warned.err()).startsWith("Warning: ");

    Run wrong = shell.run("query", "FROM 'a'\nSELECT )");
    assertThat(wrong).returns(2, Run::status).returns("", Run::out);
    assertThat(wrong.err()).containsIgnoringCase("line 2, column 8");
  }

  private void importOrders(String file) {
    shell.ok(
        "import",
        file,
        "--id",
        "order:{Order}",
        "--tag",
        "station:{Station}",
        "--time",
        "Finished");
  }

  private static List<ObjectNode> withoutPlaces(String lines) {
    return lines
        .lines()
        .map(
            line ->
                ((ObjectNode) TestNode.parse(line)).remove(List.of("lamport", "stream", "offset")))
        .toList();
  }
}
