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

/**
 * Gives each column one JSON type. It is numbers or booleans only if every cell is plainly so, and
 * otherwise text, which changes nothing.
 */
public final class ColumnTypes {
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
      CsvTable table, List<Column> columns, TypeOptions options, Consumer<String> notes) {
    style = options.decimal == null ? NumberStyle.POINT : options.decimal;
    options.numbers.forEach(
        name -> kinds.put(table.column(new CsvTable.Wanted(name, "--number")), Kind.NUMBER));
    options.text.forEach(
        name -> kinds.put(table.column(new CsvTable.Wanted(name, "--text")), Kind.TEXT));
    List<ColumnEvidence> undecided =
        columns.stream()
            .distinct()
            .filter(column -> !kinds.containsKey(column))
            .map(column -> new ColumnEvidence(column, style))
            .toList();
    for (Row row : table.rows()) {
      for (ColumnEvidence evidence : undecided) evidence.add(row);
    }
    for (ColumnEvidence evidence : undecided) {
      Column column = evidence.column();
      if (evidence.allBooleans()) {
        kinds.put(column, Kind.BOOLEAN);
        continue;
      }
      Optional<Row> doubt = evidence.notPlainlyANumber(options.decimal != null);
      kinds.put(column, doubt.isEmpty() ? Kind.NUMBER : Kind.TEXT);
      if (doubt.isPresent() && evidence.mostlyNumbers()) {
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
}
