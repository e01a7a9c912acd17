package dev.tidepool.runtime.aql;

import static dev.tidepool.runtime.aql.Bench.event;
import static dev.tidepool.runtime.aql.Bench.story;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidepool.AqlException;
import dev.tidepool.runtime.fixtures.Device;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LanguageTest {
  private final Bench bench = new Bench();

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '#',
      textBlock =
          """
      FROM [1] SELECT 1 % 0 ==> warning
      FROM [TIME(2024-01-01Z) < TIME(2024-01-01T00:00-23:00)] ==> true
      FROM [FROM [...[1, 2]] END] ==> [1,2]
      FROM [0] SELECT 1, 2 LET a := _ SELECT a ==> 1 2
      FROM [1, 2] AGGREGATE LAST(_) ==> 2
      FROM [`{ 10.0 ^ 17 } {10.0 ^ 16} {0.00000025} {0.00001}`] ==> "1.0e17 10000000000000000.0 2.5e-7 0.00001"
      FROM [{a: FROM [1] SELECT _,}] ==> {"a":[1]}
      FROM [1] SELECT _, 1 / 0 LIMIT 1 ==> 1 warning
      FROM [1, 2] AGGREGATE FROM [SUM(_)] SELECT _ + 1 ==> [4]
      """)
  void edgesOfTheLanguage(String text, String expected) {
    assertThat(String.join(" ", story(bench.query(text)))).isEqualTo(expected + " offsets");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '#',
      textBlock =
          """
      FROM [1] select _ ==> column 10: expected FILTER, SELECT, LET, LIMIT, AGGREGATE, END or the end of the text, but found `select`.
      FROM 'a' SELECT 1, ==> column 19: expected a value, but found the end of the text.
      FROM 'a' SELECT _.SKU ==> column 19: expected a name, but found `SKU`.
      FROM press ==> column 6: expected a tag in quotes, but found `press`.
      FROM 'a ==> column 6: expected a closing '
      FROM TIME > 2024-05-06 ==> column 13: expected a date with a zone
      FROM TIME > 2024-02-30Z ==> column 13: expected a date and time that exist
      FROM [(1] ==> column 9: expected an operator or ')', but found `]`.
      """)
  void aSyntaxErrorSaysWhereAndWhat(String text, String message) {
    assertThatThrownBy(() -> bench.query("\n" + text)).hasMessageContaining("line 2, " + message);
  }

  @Test
  void anEmptyPragmaEndsAtItsOwnEnd() {
    String text =
        "PRAGMA x\nENDPRAGMA\nPRAGMA events\n{\"payload\":1e400}\nENDPRAGMA\nFROM allEvents SELECT 7, `{_}`";
    assertThat(story(bench.query(text))).containsExactly("7", "warning", "offsets");
  }

  @Test
  void payloadsComeBackEqual() {
    String json =
        "[9,9.0,-5,18446744073709551615,-123456789012345678901234567890,0.1234567890123456789012,null,{\"é\":[]}]";
    List<Object> values =
        Arrays.asList(
            9,
            9.0,
            -5,
            new BigInteger("18446744073709551615"),
            new BigInteger("-123456789012345678901234567890"),
            new BigDecimal("0.1234567890123456789012"),
            null,
            Map.of("é", List.of()));
    bench.receive(new Device("a").write(1, event("t", values)));
    assertThat(Bench.lines(bench.query("FROM 't' SELECT _, [..._]")).subList(0, 2))
        .allSatisfy(line -> assertThat(line).endsWith(json + "}"));
    assertThat(story(bench.query("FROM 't' SELECT _[2] * 2, _[3] - 1")))
        .startsWith("-10.0", "18446744073709551614");
  }

  @Test
  void anItemDescribesItsOrigin() {
    var a = new Device("a");
    bench.receive(a.write(1, 70, event("t", 1)), a.write(2, 50, event("t", 2)));
    assertThat(Bench.lines(bench.query("FROM 't' AGGREGATE SUM(_)")).get(0).replace('"', '\''))
        .isEqualTo(
            "{'type':'event','lamport':0,'stream':'"
                + ".".repeat(43)
                + "-0','offset':0,'timestamp':0,'appId':'none','tags':[],"
                + "'fromKey':{'lamport':1,'stream':'a-1','offset':0},'toKey':{'lamport':2,'stream':'a-1','offset':1},'fromTime':50,'toTime':70,'payload':3}");
  }

  @Property(tries = 20, seed = "3")
  void anyTextGivesAResultOrASyntaxError(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    List<String> texts =
        Files.readAllLines(Path.of("src/test/resources/aql/cases.jsonl")).stream()
            .map(line -> Bench.parse(line).get("query").asText() + " ")
            .toList();
    for (String original : texts) {
      var text = new StringBuilder(original);
      for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
        String donor = texts.get(random.nextInt(texts.size()));
        int from = random.nextInt(donor.length());
        int at = random.nextInt(text.length());
        text.replace(
            at,
            at + random.nextInt(3),
            random.nextInt(4) == 0
                ? String.valueOf((char) random.nextInt(random.nextBoolean() ? 128 : 0x10000))
                : donor.substring(from, Math.min(donor.length(), from + random.nextInt(1, 9))));
      }
      checkIsHandled(text.toString());
      checkIsHandled("FROM " + new String(random.ints(12, 0, 128).toArray(), 0, 12));
    }
  }

  private void checkIsHandled(String text) {
    Throwable thrown =
        catchThrowable(
            () ->
                assertThat(Bench.lines(bench.query(text)))
                    .noneMatch(line -> line.contains("has failed")));
    if (thrown != null) assertThat(thrown).as(text).isInstanceOf(AqlException.Syntax.class);
  }
}
