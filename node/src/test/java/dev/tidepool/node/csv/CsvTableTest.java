package dev.tidepool.node.csv;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.node.cli.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTableTest {
  private static final String HEADER = "Order No,When\n";
  private Csv csv;

  @BeforeEach
  void open(@TempDir Path folder) {
    csv = new Csv(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Order No,When\nA,2024-01-31\nB,2024-02-01",
        "\ufeffOrder No;When\r\nA;2024-01-31\r\nB;2024-02-01\r\n",
        "```csv\nOrder No,When\nA,2024-01-31\nB,2024-02-01\n```\n",
        "Order No,When\rA,2024-01-31\rB,2024-02-01\r",
        "Note\tOrder No\tMore\tWhen\n\tA\t\t2024-01-31\n1,5\tB\t\t2024-02-01\n",
        "sep=:\nOrder No:When\nA:2024-01-31\nB:2024-02-01\n",
        "Plant 2, week 5;\n;\n\nWhen;today\nORDER_NO ;when\nA;2024-01-31\n;\n\nB;2024-02-01\n;\n",
        "\"Order\nNo\", \"When\"\n \"A\" , 2024-01-31\u00a0\n\"B\",\"2024-02-01\"\n",
        "Order No,When\nA,2024-01-31,\nB,2024-02-01,\n",
        "When,Note,Order No\n2024-01-31,\"a;b;c,\"\"d\"\"\",A\n2024-02-01,,B\n",
        "Order No,When\nA,2024-01-31\n# page 2\nOrder No,When\nB,2024-02-01\n",
        "Order No,When\nA,2024-01-31\nB,2024-02-01\nTotal,\nPrinted on Monday\n",
        "Order No,When\nA,2024-01-31\nB,2024-02-01\n\n(2 rows)\n"
      })
  void readsTheSameRowsHoweverTheFileWasSaved(String text) throws IOException {
    assertThat(csv.rows(text)).containsExactly("A@2024-01-31T00:00:00Z", "B@2024-02-01T00:00:00Z");
  }

  @Test
  void saysThatItLeftOutAFooterButTakesNoDataForOne() throws IOException {
    assertThat(csv.rows(HEADER + "Total,2024-01-31\nTotal,\n")).hasSize(1);
    assertThat(csv.notes).singleElement().asString().contains("footer", "line 3");
    assertRefused(HEADER + "A,2024-01-31\nB", "Line 3", "\"When\" is empty", "--skip-bad-rows");
  }

  @Test
  void aMissingColumnIsNamedWithItsOptionAndTheColumnsThereAre() {
    assertRefused(
        "Report\nOrder No;Date\nA;2024-01-31\n", "\"When\"", "--time", "line 2", "\"Date\"");
  }

  @Test
  void twoColumnsOfOneNameAreRefusedUnlessOneIsSpelledExactly() throws IOException {
    assertRefused("Order No,when,WHEN\n", "columns 2 and 3", "--time");
    assertThat(csv.rows("Order No,WHEN,When\nA,soon,2024-01-31")).hasSize(1);
  }

  @Test
  void badRowsAreNamedByTheirLineInTheFileOrSkippedOnRequest() throws IOException {
    String text =
        HEADER + "\"A\r\nstill A\",2024-01-31\n\nB,2024-01-31,5\n,2024-01-31\nC,2024-01-31\n";
    assertRefused(text, "2 rows", "Line 5: it has 3 cells", "Line 6: \"Order No\" is empty");
    assertThat(csv.rows(text, "--skip-bad-rows")).hasSize(2);
    assertThat(csv.notes).singleElement().asString().contains("Left out 2 rows", "Line 5");
  }

  @Test
  void anOpenQuoteIsReportedWhereItsRowStarts() {
    assertRefused(HEADER + "A,2024-01-31\n\"B,2024-01-31\nC,2024-01-31\n", "Line 3", "quote");
  }

  @Test
  void anEmptyFileIsRefused() {
    assertRefused("\n\n", "no header");
  }

  @Test
  void anotherEncodingMustBeNamed() throws IOException {
    byte[] content = (HEADER + "Ä,2024-01-31").getBytes(UTF_16);
    assertThatThrownBy(() -> csv.rows(content)).hasMessageContaining("--encoding");
    assertThat(csv.rows(content, "--encoding", "UTF-16")).containsExactly("Ä@2024-01-31T00:00:00Z");
  }

  private void assertRefused(String text, String... parts) {
    assertThatThrownBy(() -> csv.rows(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(parts);
  }
}
