package dev.tidepool.node.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.node.cli.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeColumnTest {
  private Csv csv;

  @BeforeEach
  void open(@TempDir Path folder) {
    csv = new Csv(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-01-31T17:05:00Z",
        "2024-01-31 17:05",
        "2024/01/31 17:05:00.000",
        "2024.1.31 17:05",
        "31/01/2024 17:05",
        "1/31/2024 5:05 PM",
        "1/31/24, 5:05:00\u202fpm",
        "31.01.24 17:05",
        "31-Jan-24 05.05.00.000000 PM",
        "31 January 2024 at 17:05",
        "31. Januar 2024, 17:05",
        "Wednesday, January 31st, 2024 5:05 p.m.",
        "31 de enero de 2024 17:05",
        "31 janv. 2024 17:05",
        "Wed, 31 Jan 2024 12:05:00 -0500",
        "Wed Jan 31 17:05:00 UTC 2024",
        "2024-01-31T22:35:00+05:30",
        "2024-01-31 18:05:00+01",
        "2024-01-31 22:35 GMT+5:30",
        "2024-01-31 18:05 Europe/Berlin",
        "2024-01-31T18:05+01:00[Europe/Berlin]",
        "2024-02-01 12:05 AM +07:00",
        "20240131T170500Z",
        "202401311705",
        "2024年1月31日 17:05",
        "45322.7118055556",
        "45322,71181",
        "1706720700",
        "1706720700000",
        "1706720700000000",
        "1706720700000000000"
      })
  void readsEachSpellingOfOneInstant(String cell) throws IOException {
    assertThat(csv.times(List.of(cell))).containsExactly("2024-01-31T17:05:00Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          01/02/2024 12:30 PM | --date-order=day-first           | 2024-02-01T12:30:00Z
          01/02/2024 3 PM     | --date-order=month-first         | 2024-01-02T15:00:00Z
          24/01/31            | --date-order=year-first          | 2024-01-31T00:00:00Z
          31/12/69 24:00      | --date-order=day-first           | 1970-01-01T00:00:00Z
          2024-01-02          | --date-order=day-first           | 2024-01-02T00:00:00Z
          2024-07-01 12:00    | --zone=Europe/Berlin             | 2024-07-01T10:00:00Z
          2024-07-01 12:00Z   | --zone=Europe/Berlin             | 2024-07-01T12:00:00Z
          2024-10-27 02:30 CET | --zone=Europe/Berlin            | 2024-10-27T01:30:00Z
          45474.5             | --zone=Europe/Berlin             | 2024-07-01T10:00:00Z
          1719835200.25       | --zone=Europe/Berlin             | 2024-07-01T12:00:00.250Z
          -1.5                | --time-format=epoch-seconds      | 1969-12-31T23:59:58.500Z
          1                   | --time-format=spreadsheet-1904   | 1904-01-02T00:00:00Z
          17h05 31/01/2024    | --time-format=HH'h'mm dd/MM/yyyy | 2024-01-31T17:05:00Z
          """)
  void anOptionSettlesIt(String cell, String option, String instant) throws IOException {
    assertThat(csv.times(List.of(cell), option)).containsExactly(instant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          01/02/2024          | --zone=UTC                     | --date-order day-first or --date-order month-first
          1.2.24 10:00        | --zone=UTC                     | --date-order
          13/01/2024          | --date-order=month-first       | does not fit --date-order
          2023-02-29          | --zone=UTC                     | --time-format
          2024-01-31 25:00    | --zone=UTC                     | --time-format
          2024-01-31 13:00 AM | --zone=UTC                     | --time-format
          17:05               | --zone=UTC                     | --time-format
          120                 | --zone=UTC                     | --time-format
          1.70672E+12         | --zone=UTC                     | --time-format
          2024-01-31 10:00 CST | --zone=UTC                    | --zone
          2024-03-31 02:30    | --zone=Europe/Berlin           | never happened
          2024-10-27 02:30    | --zone=Europe/Berlin           | --repeated-hour
          30/02/2024          | --time-format=dd/MM/yyyy       | does not fit --time-format
          31/01/2024 05:05    | --time-format=dd/MM/yyyy hh:mm | does not fit --time-format
          """)
  void whatIsInDoubtIsRefusedWithItsLineAndValue(String cell, String option, String remedy) {
    assertThatThrownBy(() -> csv.times(List.of(cell), option))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("Line 2", '"' + cell + '"', remedy);
  }

  @Test
  void oneDateAnywhereInTheColumnSettlesTheOrderOfAll() throws IOException {
    assertThat(csv.times(List.of("01/02/2024", "13/02/2024"))).startsWith("2024-02-01T00:00:00Z");
    assertThat(csv.times(List.of("01/02/2024", "02/13/2024"))).startsWith("2024-01-02T00:00:00Z");
    assertThat(csv.times(List.of("03/03/2024"))).containsExactly("2024-03-03T00:00:00Z");
    assertThat(csv.notes).isEmpty();
  }

  @Test
  void datesOfAnotherSpellingAreNoEvidence() {
    assertThatThrownBy(() -> csv.times(List.of("2024-01-31", "31 Jan 2024", "01/02/2024")))
        .hasMessageContainingAll("Line 4", "--date-order");
  }

  @Test
  void valuesThatContradictEachOtherAreRefused() {
    assertThatThrownBy(() -> csv.times(List.of("13/01/2024", "01/13/2024")))
        .hasMessageContainingAll("line 2 cannot be month-first", "line 3 cannot be day-first");
    assertThatThrownBy(() -> csv.times(List.of("1706720700", "1706720700000")))
        .hasMessageContainingAll("Line 3", "epoch-millis", "--time-format");
  }

  @Test
  void twoDigitYearsComeLastUnlessTheColumnHintsOtherwise() throws IOException {
    assertThat(csv.times(List.of("30/01/24", "31/01/24"))).startsWith("2024-01-30T00:00:00Z");
    assertThat(csv.notes).singleElement().asString().contains("2024-01-30", "--date-order");
    assertThatThrownBy(() -> csv.times(List.of("24/01/30", "24/01/31")))
        .hasMessageContaining("--date-order year-first");
  }

  @Test
  void theRepeatedHourIsTheOneThatTheUserNames() throws IOException {
    List<String> cell = List.of("2024-10-27 02:30");
    assertThat(csv.times(cell, "--zone=Europe/Berlin", "--repeated-hour=first"))
        .containsExactly("2024-10-27T00:30:00Z");
    assertThat(csv.times(cell, "--zone=Europe/Berlin", "--repeated-hour=second"))
        .containsExactly("2024-10-27T01:30:00Z");
  }
}
