package dev.tidepool.node.csv;

import static dev.tidepool.node.cli.Text.quoted;
import static java.util.Objects.requireNonNull;

import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.ScratchFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The data rows of a CSV file, without the titles above them and the totals below. The file is read
 * once, and its rows wait in a temporary file.
 *
 * <pre>{@code
 * try (var table = CsvTable.read(file, options, List.of(new Wanted("Order", "--case"), when), notes)) {
 *   table.readTimes(table.column(when));
 *   for (Row row : table.rows()) ...
 * }
 * }</pre>
 */
public final class CsvTable implements AutoCloseable {
  /**
   * A column that every row must fill.
   *
   * @param option what the user named it with
   */
  public record Wanted(String name, String option) {}

  private final CsvOptions options;
  private final Header header;
  private final List<Column> required;
  private final Consumer<String> notes;
  private final ScratchFile scratch;
  private ScratchList<Row> rows;

  private CsvTable(CsvOptions options, Header header, List<Wanted> wanted, Consumer<String> notes) {
    this.options = options;
    this.header = header;
    this.notes = notes;
    required = wanted.stream().map(one -> header.column(one.name(), one.option())).toList();
    scratch = new ScratchFile();
    rows = new ScratchList<>(scratch, Row::write, Row::read);
  }

  /**
   * Finds the header by the wanted names, and reads the rows below it.
   *
   * @param notes is told what was left out, and how doubtful values were read
   * @throws BadInputException if a column is missing or a row is bad
   */
  public static CsvTable read(
      Path file, CsvOptions options, List<Wanted> wanted, Consumer<String> notes)
      throws IOException {
    try (var text = new CsvText(file, options.encoding)) {
      List<Character> separators =
          options.separator == null ? text.possibleSeparators() : List.of(options.separator);
      Header header =
          Header.find(text, separators, wanted.stream().map(Wanted::name).toList())
              .orElseThrow(
                  () ->
                      new BadInputException(
                          "%s has no header. It needs a row of column names, and data rows below it."
                              .formatted(file)));
      var table = new CsvTable(options, header, wanted, notes);
      try {
        table.fill(text);
        return table;
      } catch (RuntimeException e) {
        table.close();
        throw e;
      }
    }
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

  public Iterable<Row> rows() {
    ScratchList<Row> present = rows;
    return () -> present.stream().iterator();
  }

  /** Gives each row the instant that it has in the column. */
  public void readTimes(Column column) {
    var times = new TimeColumn(rows(), column, options, notes);
    revise(
        rows(),
        row -> {
          String value = row.get(column);
          try {
            return new Row(row.line(), row.cells(), times.read(value));
          } catch (BadValueException e) {
            throw new BadValueException(
                "%s in %s %s".formatted(quoted(value), quoted(column.name()), e.getMessage()));
          }
        });
  }

  /** Rows of the same time keep their order. */
  public void sortByTime() {
    rows = rows.sorted(Comparator.comparing(row -> requireNonNull(row.time())));
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }

  private void fill(CsvText text) {
    var footer = new Footer(header, row -> emptyColumn(row) != null);
    text.forEachRow(
        header.separator(),
        row -> {
          // Exports of several pages, and files that were joined, repeat the header.
          if (row.line() <= header.row().line() || row.cells().equals(header.row().cells())) return;
          if (row.cells().size() == 1 && footer.isComment(row)) return;
          footer.consider(row);
          rows.add(row);
        });
    footer.report(notes);
    ScratchList<Row> all = rows;
    Supplier<Stream<Row>> body = () -> all.stream().filter(row -> !footer.holds(row));
    int usualCells = Math.max(header.row().cells().size(), commonestLength(body.get()));
    revise(() -> body.get().iterator(), row -> checked(row, usualCells));
  }

  /** Replaces the rows. One for which the revision throws a {@link BadValueException} is bad. */
  private void revise(Iterable<Row> old, UnaryOperator<Row> revision) {
    var bad = new BadRows(options, notes);
    rows = new ScratchList<>(scratch, Row::write, Row::read);
    for (Row row : old) {
      try {
        rows.add(revision.apply(row));
      } catch (BadValueException e) {
        bad.add(row.line(), String.valueOf(e.getMessage()));
      }
    }
    bad.settle();
  }

  private Row checked(Row row, int usualCells) {
    if (row.cells().size() > usualCells || overflowsHeader(row)) {
      throw new BadValueException(
          "it has %d cells and the header has %d. A cell that holds the separator needs quotes."
              .formatted(row.cells().size(), header.row().cells().size()));
    }
    Column empty = emptyColumn(row);
    if (empty != null) throw new BadValueException(quoted(empty.name()) + " is empty.");
    return row;
  }

  private boolean overflowsHeader(Row row) {
    for (int i = header.row().cells().size(); i < row.cells().size(); i++) {
      if (!row.cells().get(i).isEmpty()) return true;
    }
    return false;
  }

  private @Nullable Column emptyColumn(Row row) {
    for (Column column : required) if (row.get(column).isEmpty()) return column;
    return null;
  }

  /** Some programs end each data row with a separator, but not the header. */
  private static int commonestLength(Stream<Row> rows) {
    return rows
        .collect(Collectors.groupingBy(row -> row.cells().size(), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(0);
  }
}
