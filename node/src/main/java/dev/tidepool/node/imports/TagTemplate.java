package dev.tidepool.node.imports;

import static dev.tidepool.node.cli.Text.quoted;

import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.csv.Column;
import dev.tidepool.node.csv.CsvTable;
import dev.tidepool.node.csv.Row;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A tag with cells in it, such as <code>order:{Order}</code>. */
record TagTemplate(String text) {
  private static final Pattern PLACE = Pattern.compile("\\{([^{}]+)}");

  TagTemplate {
    if (text.isEmpty() || PLACE.matcher(text).replaceAll("").matches("(?s).*[{}].*")) {
      throw new BadInputException(
          "%s is not a tag. Write text, with a column's name in braces where its cell goes: order:{Order}."
              .formatted(quoted(text)));
    }
  }

  List<CsvTable.Wanted> columns() {
    return PLACE.matcher(text).results().map(place -> wanted(place.group(1))).toList();
  }

  Function<Row, String> on(CsvTable table) {
    String[] literals = PLACE.split(text, -1);
    List<Column> columns = columns().stream().map(table::column).toList();
    return row -> {
      var tag = new StringBuilder(literals[0]);
      for (int i = 0; i < columns.size(); i++)
        tag.append(row.get(columns.get(i))).append(literals[i + 1]);
      return tag.toString();
    };
  }

  private static CsvTable.Wanted wanted(String name) {
    return new CsvTable.Wanted(name, "the tag");
  }
}
