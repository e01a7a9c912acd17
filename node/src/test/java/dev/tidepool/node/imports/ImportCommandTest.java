package dev.tidepool.node.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.node.Run;
import dev.tidepool.node.WithShell;
import dev.tidepool.runtime.log.Scan;
import dev.tidepool.runtime.log.StoredEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportCommandTest extends WithShell {
  private static final String OLD = "{\"tags\":[\"order:1\"],\"timestamp\":1000,\"payload\":1}\n";

  @Test
  void anActyxAnswerKeepsOrderTagsTimesAppsAndKeys() {
    Run run =
        shell.piping(
            """
            \ufeff{"type":"event","lamport":4,"stream":"a-0","offset":0,"timestamp":900,"appId":"com.a","tags":["x","x:1"],"payload":{"n":1}}\r

            {"type":"diagnostic","severity":"warning","message":"hm"}
            {"type":"event","lamport":5,"timestamp":800,"appId":"com.b","tags":[],"payload":null,"idempotencyKey":"k"}
            {"type":"offsets","offsets":{"a-0":1}}""",
            "import",
            "-");

    assertThat(run.out()).contains("Imported 2 events");
    assertThat(run.err()).contains("1 warning");
    assertThat(
            stored()
                .map(event -> event.meta())
                .map(
                    meta ->
                        meta.timestampMicros()
                            + meta.appId()
                            + meta.tags()
                            + meta.idempotencyKey()))
        .containsExactly("900com.a[x, x:1]null", "800com.b[]k");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"tags":["a"],"payl | JSON
          {"tags":["a"]} | no event
          {"tags":[""],"payload":1} | must not be empty
          {"tags":"a","payload":1} | array of texts
          {"tags":[],"payload":1,"appId":"Big App"} | not an app id
          {"tags":[],"payload":1,"timestamp":"noon"} | whole number
          {"tags":[],"payload":1,"timestamp":1700000000000000000} | microseconds
          {"tags":[],"payload":1,"appId":"none","lamport":0} | computed
          {"type":"antiEvent","tags":[],"payload":1} | no event
          {"type":"diagnostic","severity":"error","message":"boom"} | events are missing
          {"tags":[],"payload":1,"lamport":1} | not in log order
          """)
  void aBadLineIsNamedBeforeAnythingIsWritten(String line, String problem) {
    Run run =
        shell.piping(OLD.replace("{", "{\"lamport\":2,").repeat(10_001) + line, "import", "-");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("Line 10002", problem);
    assertThat(stored()).isEmpty();
  }

  @Test
  void anInterruptedImportGoesOnAfterARestartAndKeepsRepeats() throws Exception {
    String newer = OLD.replace("1000", "2000");
    String file = newer.repeat(3) + OLD.repeat(2);
    byte[] digest = MessageDigest.getInstance("SHA-256").digest(file.getBytes(UTF_8));
    String id = HexFormat.of().formatHex(digest, 0, 8);
    assertThat(shell.node.post("/imports/" + id + "?from=0", newer.repeat(2)).status())
        .isEqualTo(200);
    stop();
    start();

    assertThat(shell.piping(file, "import", "-").out()).contains("Imported 3", "had imported 2");
    assertThat(shell.piping(file, "import", "-").out()).contains("Imported 0", "had imported 5");
    assertThat(stored().map(event -> event.meta().timestampMicros()))
        .containsExactly(2000L, 2000L, 2000L, 1000L, 1000L);
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true"})
  void aFileThatHasGrownIsNotImportedTwice(boolean atItsEnd, boolean timed) {
    String old = timed ? OLD : OLD.replace("\"timestamp\":1000,", "");
    String added = old.replace("\"payload\":1", "\"payload\":2");
    assertThat(shell.piping(old, "import", "-").status()).isZero();

    Run refused = shell.piping(atItsEnd ? old + added : added + old, "import", "-");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("would hold it twice", "--force");
    assertThat(shell.piping(added, "import", "-").out()).contains("Imported 1");
    assertThat(stored()).hasSize(2);
  }

  @Test
  void differentEventsThatShareAKeySurviveImportAndExport() {
    String first = "{\"tags\":[\"first\"],\"payload\":1,\"idempotencyKey\":\"k\"}\n";
    String both = first + first.replace("first", "second");
    assertThat(shell.piping(both, "import", "-").out()).contains("Imported 2");
    assertThat(shell.piping(first, "import", "-").out()).contains("Imported 0");

    assertThat(shell.events()).as("the first counts").hasSize(1);
    assertThat(shell.piping("", "export").out().lines()).hasSize(2);
  }

  @Test
  void aPayloadWithAKeyTwiceIsRefused() {
    assertThat(shell.node.publish("\"a\"", "[{\"n\":1},{\"n\":1}]").status()).isEqualTo(200);
    assertThat(shell.node.publish("\"a\"", "{\"n\":1,\"n\":2}").body()).contains("key twice");
    String many =
        IntStream.range(0, 40)
            .mapToObj(i -> "\"k" + i + "\":{\"k0\":0},")
            .collect(Collectors.joining());
    for (String again : List.of("k0", "k39")) {
      assertThat(shell.node.publish("\"a\"", "{" + many + "\"" + again + "\":1}").body())
          .contains("key twice");
    }
    assertThat(
            shell.node.publish("\"a\"", "[{" + many + "\"n\":1},{" + many + "\"n\":1}]").status())
        .isEqualTo(200);
  }

  @Test
  void historyOfALiveEntityIsRefusedUnlessForced() {
    shell.ok("publish", "--id", "order:1", "{}");
    assertThat(shell.piping(OLD.replace("order:1", "order:2"), "import", "-").status()).isZero();

    Run refused = shell.piping(OLD, "import", "-");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("order:1", "--force");
    assertThat(stored()).hasSize(2);
    assertThat(shell.piping(OLD, "import", "-", "--force").out()).contains("Imported 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          7;-3 | --zone=UTC | [7, -3]
          1.50;2.25 | --zone=UTC | [1.5, 2.25]
          TRUE;false | --zone=UTC | [true, false]
          007;12 | --zone=UTC | ["007", "12"]
          1,5;2 | --zone=UTC | ["1,5", "2"]
          1.200;5 | --zone=UTC | ["1.200", "5"]
          1.9;1.10 | --zone=UTC | ["1.9", "1.10"]
          1e5;2 | --zone=UTC | ["1e5", "2"]
          1234567890123456;2 | --zone=UTC | ["1234567890123456", "2"]
          1,5;2 | --decimal=comma | [1.5, 2]
          1.200;5 | --decimal=point | [1.2, 5]
          007;1,200 | --number=Value | [7, 1200]
          7;8 | --text=Value | ["7", "8"]
          """)
  void aColumnHasOneTypeAndNoValueChangesSilently(String cells, String option, String expected)
      throws IOException {
    String file = csv("Id;Value\na;" + cells.replace(";", "\nb;"));
    shell.ok("import", file, "--id", "thing:{Id}", option);

    assertThat(
            shell.events().stream()
                .map(event -> ((Map<?, ?>) event.payload()).get("Value"))
                .map(value -> value instanceof String ? "\"" + value + "\"" : value.toString())
                .toList())
        .hasToString(expected);
  }

  @Test
  void aCellThatIsNotTheNumberAskedForIsABadRow() throws IOException {
    Run run =
        shell.run("import", csv("Id;Value\na;1\nb;1,5"), "--tag", "thing", "--number", "Value");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("Line 3", "\"1,5\"");
    assertThat(stored()).isEmpty();
  }

  @Test
  void rowsKeepTheFilesOrderWithANoteUnlessSorted() throws IOException {
    String file = csv("Id,When\na,2024-01-02\na,2024-01-01");
    assertThat(shell.run("import", file, "--id", "kept:{Id}", "--time", "When").err())
        .contains("Line 3 is earlier");
    assertThat(
            shell
                .run("import", file, "--id", "sorted:{Id}", "--time", "When", "--sort-by-time")
                .err())
        .isEmpty();

    assertThat(
            shell.events().stream()
                .map(event -> event.meta().timestamp().toString().substring(8, 10)))
        .containsExactly("02", "01", "01", "02");
  }

  @Test
  void aRowOfTotalsIsNoEntityEvenWithoutATimeColumn() throws IOException {
    Run run =
        shell.run("import", csv("Id,Part,Step,Qty\na,b,c,1\nTotal,,,1"), "--id", "thing:{Id}");

    assertThat(run.out()).contains("Imported 1 event.");
    assertThat(run.err()).contains("footer");
  }

  @Test
  void twoFieldsOfOneNameAreRefused() throws IOException {
    assertThat(shell.run("import", csv("Id,A,A\nx,1,2"), "--id", "thing:{Id}").err())
        .contains("Two fields", "column 3");
    assertThat(
            shell.run("import", csv("Id,type\nx,1"), "--id", "thing:{Id}", "--set", "type=t").err())
        .contains("Two fields");
  }

  private Stream<StoredEvent> stored() {
    return shell.node.running.node().log().view().read(Scan.of(Selection.ALL, Order.LOG)).stream();
  }

  private String csv(String text) throws IOException {
    return Files.writeString(home.resolve("table.csv"), text).toString();
  }
}
