package dev.tidepool.node.csv;

import static dev.tidepool.node.cli.Text.count;
import static dev.tidepool.node.cli.Text.quoted;

import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the data ends. Below the last complete row, totals and whatever follows them or a gap
 * are a footer. Any other incomplete row may be data that was cut off, and stays to be reported.
 */
final class Footer {
  private static final Pattern TOTALS =
      Pattern.compile(
          "(?iu)(grand |sub)?(totals?|totaal|totale|sum|summe|somme|gesamt\\p{L}*|count|average|end of .*)\\b.*");

  /** Also the fence around a table that was copied from Markdown. */
  private static final Pattern COMMENT = Pattern.compile("# |```");

  private final Header header;
  private final Predicate<Row> lacksACell;
  private boolean belowData;
  private long previousLine;
  private @Nullable Row first;
  private long rows;

  Footer(Header header, Predicate<Row> lacksACell) {
    this.header = header;
    this.lacksACell = lacksACell;
  }

  /** Takes the rows in order. */
  void consider(Row row) {
    if (!lacksACell.test(row) && !isTotals(row)) {
      belowData = true;
      first = null;
      rows = 0;
    } else if (first == null && belowData && opensOne(row)) {
      first = row;
    }
    if (first != null) rows++;
    previousLine = row.line();
  }

  boolean holds(Row row) {
    return first != null && row.line() >= first.line();
  }

  void report(Consumer<String> notes) {
    if (first == null) return;
    notes.accept(
        "Left out a footer of %s from line %d on: %s."
            .formatted(count(rows, "row"), first.line(), quoted(firstText(first))));
  }

  boolean isComment(Row row) {
    return COMMENT.matcher(firstText(row)).lookingAt() && lacksACell.test(row);
  }

  private boolean opensOne(Row row) {
    boolean afterGap = row.line() > previousLine + 1;
    return isTotals(row) || isComment(row) || (afterGap && row.filledCells().size() <= 2);
  }

  private boolean isTotals(Row row) {
    return (lacksACell.test(row) || row.filledCells().size() < header.width() - 1)
        && TOTALS.matcher(firstText(row)).matches();
  }

  private static String firstText(Row row) {
    return row.filledCells().get(0);
  }
}
