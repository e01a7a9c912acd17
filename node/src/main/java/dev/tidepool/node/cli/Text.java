package dev.tidepool.node.cli;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Other people's text, made fit for a terminal. */
public final class Text {
  /** Control characters, line separators, and the marks that reverse the direction of writing. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\u2028-\\u202e\\u2066-\\u2069]");

  private static final int MAX_QUOTED = 60;
  private static final int MAX_LISTED = 4;

  private Text() {}

  /** One line that cannot steer the terminal. The escapes are those of JSON. */
  public static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  /** A value within a message. A long one is cut. */
  public static String quoted(String text) {
    boolean cut = text.codePointCount(0, text.length()) > MAX_QUOTED;
    String shown = cut ? text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED)) + "..." : text;
    return '"' + printable(shown) + '"';
  }

  /** Another program's message, with a full stop. */
  public static String sentence(String message) {
    return message.endsWith(".") ? message : message + ".";
  }

  /** Such as "a and b". Of a long list, the first few. */
  public static String some(List<String> items) {
    int shown = Math.min(items.size() - 1, MAX_LISTED);
    if (shown < 1) return String.join("", items);
    int left = items.size() - shown;
    return String.join(", ", items.subList(0, shown))
        + " and "
        + (left == 1 ? items.get(shown) : left + " more");
  }

  /** Such as "1 row" and "4,543 rows". */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
