package dev.tidepool.node.csv;

import static dev.tidepool.node.cli.Text.count;
import static dev.tidepool.node.cli.Text.quoted;

import dev.tidepool.node.cli.BadInputException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The data rows of a CSV file, without the titles above them and the totals below.
 *
 * <pre>{@code
 * var table = CsvTable.read(file, options, List.of(new Wanted("Order", "--case"), when), notes);
 * for (TimedRow timed : table.rowsTimedBy(table.column(when))) ...
 * }</pre>
 */
public final class CsvTable {
  private static final Pattern TOTALS =
      Pattern.compile(
          "(?iu)(grand |sub)?(totals?|totaal|totale|sum|summe|somme|gesamt\\p{L}*|count|average|end of .*)\\b.*");

  /** Also the fence around a table that was copied from Markdown. */
  private static final Pattern COMMENT = Pattern.compile("# |```");

  /**
   * A column that every row must fill.
   *
   * @param option what the user named it with
   */
  public record Wanted(String name, String option) {}

  public record TimedRow(Row row, Instant time) {}

  private final CsvOptions options;
  private final Header header;
  private final List<Column> required;
  private final List<Row> rows;
  private final Consumer<String> notes;

  private CsvTable(
      CsvOptions options,
      Header header,
      List<Wanted> wanted,
      CsvText text,
      Consumer<String> notes) {
    this.options = options;
    this.header = header;
    this.notes = notes;
    this.required = wanted.stream().map(one -> header.column(one.name(), one.option())).toList();
    this.rows = completeRows(withoutFooter(rowsBelowHeader(text)));
  }

  /**
   * Finds the header by the wanted names, and reads the rows below it.
   *
   * @param notes is told what was left out, and how doubtful values were read
   * @throws BadInputException if a column is missing or a row is bad
   */
  public static CsvTable read(
      Path file, CsvOptions options, List<Wanted> wanted, Consumer<String> notes) {
    CsvText text = CsvText.read(file, options.encoding);
    List<Character> separators =
        options.separator == null ? text.possibleSeparators() : List.of(options.separator);
    Header header =
        Header.find(text, separators, wanted.stream().map(Wanted::name).toList())
            .orElseThrow(
                () ->
                    new BadInputException(
                        "%s has no header. It needs a row of column names, and data rows below it."
                            .formatted(file)));
    return new CsvTable(options, header, wanted, text, notes);
  }

  public Column column(Wanted wanted) {
    return header.column(wanted.name(), wanted.option());
  }

  /** A column without a name is called by its number. */
  public List<Column> columns() {
    var columns = new ArrayList<Column>();
    for (String name : header.row().cells()) {
      int index = columns.size();
      columns.add(new Column(index, name.isEmpty() ? "Column " + (index + 1) : name));
    }
    return columns;
  }

  public List<Row> rows() {
    return rows;
  }

  /** The rows in file order, each with the instant that it has in the column. */
  public List<TimedRow> rowsTimedBy(Column column) {
    var times = new TimeColumn(rows, column, options, notes);
    var bad = new BadRows(options, notes);
    var timed = new ArrayList<TimedRow>(rows.size());
    for (Row row : rows) {
      String value = row.get(column);
      try {
        timed.add(new TimedRow(row, times.read(value)));
      } catch (BadValueException e) {
        bad.add(
            row.line(),
            "%s in %s %s".formatted(quoted(value), quoted(column.name()), e.getMessage()));
      }
    }
    bad.settle();
    return timed;
  }

  private List<Row> rowsBelowHeader(CsvText text) {
    CsvText.Split split = text.split(header.separator(), Integer.MAX_VALUE);
    if (split.brokenLine().isPresent()) {
      throw new BadInputException(
          "Line %d: a quoted cell is not closed, or text follows its closing quote. Write a quote within a cell as two."
              .formatted(split.brokenLine().getAsInt()));
    }
    // Exports of several pages, and files that were joined, repeat the header.
    return split.rows().stream()
        .filter(row -> row.line() > header.row().line())
        .filter(row -> !row.cells().equals(header.row().cells()))
        .filter(row -> !(row.cells().size() == 1 && isComment(row)))
        .toList();
  }

  /**
   * Below the last complete row, totals and whatever follows them or a gap are a footer. Any other
   * incomplete row may be data that was cut off, and stays to be reported.
   */
  private List<Row> withoutFooter(List<Row> body) {
    int end = body.size();
    while (end > 0 && (emptyColumn(body.get(end - 1)).isPresent() || isTotals(body.get(end - 1)))) {
      end--;
    }
    for (; end > 0 && end < body.size(); end++) {
      Row row = body.get(end);
      boolean afterGap = row.line() > body.get(end - 1).line() + 1;
      if (isTotals(row) || isComment(row) || (afterGap && row.filledCells().size() <= 2)) {
        notes.accept(
            "Left out a footer of %s from line %d on: %s."
                .formatted(count(body.size() - end, "row"), row.line(), quoted(firstText(row))));
        return body.subList(0, end);
      }
    }
    return body;
  }

  private boolean isTotals(Row row) {
    return TOTALS.matcher(firstText(row)).matches()
        && (emptyColumn(row).isPresent() || row.filledCells().size() < header.width() - 1);
  }

  private boolean isComment(Row row) {
    return COMMENT.matcher(firstText(row)).lookingAt() && emptyColumn(row).isPresent();
  }

  private List<Row> completeRows(List<Row> body) {
    int usualCells = Math.max(header.row().cells().size(), commonestLength(body));
    var bad = new BadRows(options, notes);
    var complete = new ArrayList<Row>(body.size());
    for (Row row : body) {
      Optional<Column> empty = emptyColumn(row);
      if (row.cells().size() > usualCells || overflowsHeader(row)) {
        bad.add(
            row.line(),
            "it has %d cells and the header has %d. A cell that holds the separator needs quotes."
                .formatted(row.cells().size(), header.row().cells().size()));
      } else if (empty.isPresent()) {
        bad.add(row.line(), "%s is empty.".formatted(quoted(empty.get().name())));
      } else {
        complete.add(row);
      }
    }
    bad.settle();
    return complete;
  }

  private boolean overflowsHeader(Row row) {
    return row.cells().stream().skip(header.row().cells().size()).anyMatch(cell -> !cell.isEmpty());
  }

  private Optional<Column> emptyColumn(Row row) {
    return required.stream().filter(column -> row.get(column).isEmpty()).findFirst();
  }

  /** Some programs end each data row with a separator, but not the header. */
  private static int commonestLength(List<Row> rows) {
    return rows.stream()
        .collect(Collectors.groupingBy(row -> row.cells().size(), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  private static String firstText(Row row) {
    return row.filledCells().get(0);
  }
}
