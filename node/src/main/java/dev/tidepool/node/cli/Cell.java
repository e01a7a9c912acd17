package dev.tidepool.node.cli;

import static dev.tidepool.node.cli.Text.printable;

import com.fasterxml.jackson.databind.JsonNode;

/** A value as a table shows it. */
public record Cell(String text, boolean number) {
  public static final Cell EMPTY = new Cell("", false);

  public static Cell of(String text) {
    return new Cell(printable(text), false);
  }

  public static Cell of(JsonNode value) {
    return new Cell(
        printable(value.isTextual() ? value.asText() : value.toString()), value.isNumber());
  }

  public int width() {
    return text.codePoints().map(Cell::widthOf).sum();
  }

  /** Padded or cut to the width. */
  public String within(int width) {
    int spare = width - width();
    if (spare >= 0) return number ? " ".repeat(spare) + text : text + " ".repeat(spare);
    int end = 0;
    int used = 1;
    while (used + widthOf(text.codePointAt(end)) <= width) {
      used += widthOf(text.codePointAt(end));
      end = text.offsetByCodePoints(end, 1);
    }
    return text.substring(0, end) + "…" + " ".repeat(width - used);
  }

  /** The terminal columns that a character takes: none for marks, two in East Asian scripts. */
  private static int widthOf(int c) {
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) return 0;
    boolean wide =
        (c >= 0x2e80 && c <= 0xa4cf)
            || (c >= 0xac00 && c <= 0xd7a3)
            || (c >= 0xff01 && c <= 0xff60)
            || (c >= 0x1f300 && c <= 0x1faff)
            || Character.isIdeographic(c);
    return wide ? 2 : 1;
  }
}
