package dev.tidepool.node.csv;

import static dev.tidepool.node.cli.Text.quoted;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Gives each column one JSON type. It is numbers or booleans only if every cell is plainly so, and
 * otherwise text, which changes nothing.
 */
public final class ColumnTypes {
  private static final Pattern LIKE_A_NUMBER =
      Pattern.compile(
          "[-+\u2212(]?\\p{Sc}? ?[.,]?\\d[\\d.,' \u2019\u00a0\u202f]*([eE][-+]?\\d+)? ?[-%)\\p{Sc}]?");
  private static final Pattern MAYBE_THOUSANDS = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

  private static final int SAMPLE_ROWS = 1_000;

  private enum Kind {
    TEXT,
    NUMBER,
    BOOLEAN
  }

  private final NumberStyle style;
  private final Map<Column, Kind> kinds = new HashMap<>();

  /**
   * @param columns those to be read
   * @param notes is told of columns that look like numbers and stay text
   */
  public ColumnTypes(
      CsvTable table,
      List<Row> rows,
      List<Column> columns,
      TypeOptions options,
      Consumer<String> notes) {
    style = options.decimal == null ? NumberStyle.POINT : options.decimal;
    options.numbers.forEach(
        name -> kinds.put(table.column(new CsvTable.Wanted(name, "--number")), Kind.NUMBER));
    options.text.forEach(
        name -> kinds.put(table.column(new CsvTable.Wanted(name, "--text")), Kind.TEXT));
    for (Column column : columns) {
      if (kinds.containsKey(column)) continue;
      List<Row> filled = rows.stream().filter(row -> !row.get(column).isEmpty()).toList();
      if (filled.stream().allMatch(row -> isBoolean(row.get(column)))) {
        kinds.put(column, Kind.BOOLEAN);
        continue;
      }
      Optional<Row> doubt = notPlainlyANumber(filled, column, options.decimal != null);
      kinds.put(column, doubt.isEmpty() ? Kind.NUMBER : Kind.TEXT);
      if (doubt.isPresent()
          && mostlyNumbers(filled.subList(0, Math.min(SAMPLE_ROWS, filled.size())), column)) {
        notes.accept(
            "%s stays text because of %s on line %d. If it holds numbers, give --number or --decimal."
                .formatted(
                    quoted(column.name()), quoted(doubt.get().get(column)), doubt.get().line()));
      }
    }
  }

  /**
   * The value of a cell that is not empty.
   *
   * @throws IllegalArgumentException if it is not of the type that an option asks for
   */
  public JsonNode value(Row row, Column column) {
    String cell = row.get(column);
    return switch (kinds.getOrDefault(column, Kind.TEXT)) {
      case TEXT -> TextNode.valueOf(cell);
      case BOOLEAN -> BooleanNode.valueOf(Boolean.parseBoolean(cell));
      case NUMBER ->
          DecimalNode.valueOf(
              style
                  .read(cell)
                  .orElseThrow(
                      () ->
                          new IllegalArgumentException(
                              "%s in %s is not a number of up to 15 digits with a decimal %s."
                                  .formatted(
                                      quoted(cell),
                                      quoted(column.name()),
                                      style.name().toLowerCase(Locale.ROOT)))));
    };
  }

  private Optional<Row> notPlainlyANumber(List<Row> rows, Column column, boolean markIsKnown) {
    Optional<Row> odd = rows.stream().filter(row -> !style.isPlain(row.get(column))).findFirst();
    if (odd.isPresent() || markIsKnown) return odd;
    List<Row> pointed = rows.stream().filter(row -> row.get(column).contains(".")).toList();
    // 1.200 is twelve hundred in much of the world.
    if (pointed.stream().allMatch(row -> MAYBE_THOUSANDS.matcher(row.get(column)).matches())) {
      return pointed.stream().findFirst();
    }
    // Beside 1.9, 1.10 is more likely a version than a measurement.
    int fewestDecimals =
        pointed.stream().mapToInt(row -> decimals(row.get(column))).min().orElse(0);
    return pointed.stream()
        .filter(row -> row.get(column).endsWith("0") && decimals(row.get(column)) > fewestDecimals)
        .findFirst();
  }

  private static int decimals(String cell) {
    return cell.length() - cell.indexOf('.') - 1;
  }

  private static boolean mostlyNumbers(List<Row> rows, Column column) {
    return 2 * rows.stream().filter(row -> LIKE_A_NUMBER.matcher(row.get(column)).matches()).count()
        >= rows.size();
  }

  private static boolean isBoolean(String cell) {
    return cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false");
  }
}
