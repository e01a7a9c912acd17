package dev.tidepool.node.csv;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** How a file writes its numbers. */
enum NumberStyle {
  POINT("\\.", ","),
  COMMA(",", "\\.");

  /** A JSON reader holds any more digits only roughly. */
  private static final int EXACT_DIGITS = 15;

  private final Pattern plain;
  private final Pattern any;
  private final Pattern grouping;

  NumberStyle(String point, String group) {
    String groups = "[" + group + " '\u2019\u00a0\u202f]";
    String fraction = "(" + point + "\\d+)?";
    plain = Pattern.compile("-?(0|[1-9]\\d*)" + fraction);
    any =
        Pattern.compile(
            "[-+\u2212]?(\\d+|[1-9]\\d{0,2}("
                + groups
                + "\\d{3})+|(?="
                + point
                + "\\d))"
                + fraction
                + "([eE][-+]?\\d{1,2})?");
    grouping = Pattern.compile(groups);
  }

  /** Whether the number would be written just as the cell is, with no zero or digit lost. */
  boolean isPlain(String cell) {
    return plain.matcher(cell).matches()
        && (cell.length() <= EXACT_DIGITS || read(cell).isPresent())
        && !cell.equals("-0");
  }

  /** Also takes signs, leading zeros, groups of thousands and exponents. */
  Optional<BigDecimal> read(String cell) {
    if (cell.length() > 4 * EXACT_DIGITS || !any.matcher(cell).matches()) return Optional.empty();
    String digits = grouping.matcher(cell).replaceAll("").replace(',', '.').replace('\u2212', '-');
    return Optional.of(new BigDecimal(digits)).filter(number -> number.precision() <= EXACT_DIGITS);
  }
}
