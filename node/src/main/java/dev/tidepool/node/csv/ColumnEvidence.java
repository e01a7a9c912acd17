package dev.tidepool.node.csv;

import java.util.Comparator;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the cells of one column, taken one by one, say about its type. */
final class ColumnEvidence {
  private static final Pattern LIKE_A_NUMBER =
      Pattern.compile(
          "[-+\u2212(]?\\p{Sc}? ?[.,]?\\d[\\d.,' \u2019\u00a0\u202f]*([eE][-+]?\\d+)? ?[-%)\\p{Sc}]?");
  private static final Pattern MAYBE_THOUSANDS = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");
  private static final int SAMPLE_CELLS = 1_000;

  private final Column column;
  private final NumberStyle style;
  private final NavigableMap<Integer, Row> endingInZeroByDecimals = new TreeMap<>();
  private boolean allBooleans = true;
  private boolean allMayBeThousands = true;
  private int fewestDecimals = Integer.MAX_VALUE;
  private int sampled;
  private int likeNumbers;
  private @Nullable Row firstOdd;
  private @Nullable Row firstPointed;

  ColumnEvidence(Column column, NumberStyle style) {
    this.column = column;
    this.style = style;
  }

  Column column() {
    return column;
  }

  void add(Row row) {
    String cell = row.get(column);
    if (cell.isEmpty()) return;
    allBooleans &= cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false");
    if (sampled < SAMPLE_CELLS) {
      sampled++;
      if (LIKE_A_NUMBER.matcher(cell).matches()) likeNumbers++;
    }
    if (firstOdd != null) return;
    if (!style.isPlain(cell)) firstOdd = row;
    else if (cell.contains(".")) addPointed(row, cell);
  }

  boolean allBooleans() {
    return allBooleans;
  }

  boolean mostlyNumbers() {
    return 2 * likeNumbers >= sampled;
  }

  Optional<Row> notPlainlyANumber(boolean markIsKnown) {
    if (firstOdd != null || markIsKnown) return Optional.ofNullable(firstOdd);
    // 1.200 is twelve hundred in much of the world.
    if (allMayBeThousands) return Optional.ofNullable(firstPointed);
    // Beside 1.9, 1.10 is more likely a version than a measurement.
    return endingInZeroByDecimals.tailMap(fewestDecimals, false).values().stream()
        .min(Comparator.comparingLong(Row::line));
  }

  private void addPointed(Row row, String cell) {
    if (firstPointed == null) firstPointed = row;
    allMayBeThousands = allMayBeThousands && MAYBE_THOUSANDS.matcher(cell).matches();
    int decimals = cell.length() - cell.indexOf('.') - 1;
    fewestDecimals = Math.min(fewestDecimals, decimals);
    if (cell.endsWith("0")) endingInZeroByDecimals.putIfAbsent(decimals, row);
  }
}
