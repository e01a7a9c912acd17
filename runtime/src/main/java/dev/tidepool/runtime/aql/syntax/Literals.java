package dev.tidepool.runtime.aql.syntax;

import dev.tidepool.runtime.aql.value.Value;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.OptionalLong;
import org.antlr.v4.runtime.Token;

/** The meaning of single tokens. */
public final class Literals {
  private static final long SECOND = 1_000_000;
  private static final long DAY = 86_400 * SECOND;
  private static final int DATE_LENGTH = "2024-05-06".length();
  private static final int ZONE_LENGTH = "+02:00".length();

  private Literals() {}

  static String string(Token token) {
    String text = token.getText();
    String quote = text.substring(0, 1);
    return text.substring(1, text.length() - 1).replace(quote + quote, quote);
  }

  static Value number(Token token, boolean negative) {
    if (!negative && token.getType() == AqlLexer.NATURAL) {
      OptionalLong natural = unsigned(token.getText());
      if (natural.isPresent()) return new Value.Natural(natural.getAsLong());
    }
    double number = Double.parseDouble(token.getText());
    if (Double.isInfinite(number)) throw SyntaxErrors.expected(token, "a number below 10^308", "");
    return new Value.Real(negative ? -number : number);
  }

  /** Unsigned. */
  static long natural(Token token, String digits) {
    return unsigned(digits)
        .orElseThrow(() -> SyntaxErrors.expected(token, "a number below 2^64", ""));
  }

  /** No count or lamport comes near 2^63, so larger ones may as well be that. */
  static long saturated(Token token, String digits) {
    long natural = natural(token, digits);
    return natural < 0 ? Long.MAX_VALUE : natural;
  }

  /** The stream of a key, or "" if it names none. */
  static String stream(AqlParser.KeyContext key) {
    if (key.STREAM_ID() == null) return "";
    Token token = key.STREAM_ID().getSymbol();
    String[] parts =
        token.getText().substring(1).replaceAll("\\p{IsWhite_Space}", "").split("-", 2);
    if (parts[0].length() != 43) {
      throw SyntaxErrors.expected(token, "a stream id: 43 characters, '-' and a number", "");
    }
    return parts[0] + "-" + Long.toUnsignedString(natural(token, parts[1]));
  }

  static String codePoint(Token token) {
    String digits = token.getText().substring("{U+".length(), token.getText().length() - 1);
    int code = digits.length() > 6 ? -1 : Integer.parseInt(digits, 16);
    if (!Character.isValidCodePoint(code) || Character.getType(code) == Character.SURROGATE) {
      throw SyntaxErrors.expected(token, "a Unicode code point that is no surrogate", "");
    }
    return Character.toString(code);
  }

  static long date(Token token) {
    return micros(token.getText())
        .orElseThrow(() -> SyntaxErrors.expected(token, "a date and time that exist", ""));
  }

  /** The microseconds since 1970 of an AQL date, or nothing if the text is not one. */
  public static OptionalLong micros(String date) {
    boolean isUtc = date.endsWith("Z");
    int zoneStart = date.length() - (isUtc ? 1 : ZONE_LENGTH);
    if (zoneStart < DATE_LENGTH) return OptionalLong.empty();
    try {
      long micros = LocalDate.parse(date.substring(0, DATE_LENGTH)).toEpochDay() * DAY;
      if (zoneStart > DATE_LENGTH) micros += clock(date.substring(DATE_LENGTH + 1, zoneStart));
      // A zone may be up to 23:59, which is more than java.time's offsets take.
      long zone = isUtc ? 0 : clock(date.substring(zoneStart + 1));
      return switch (date.charAt(zoneStart)) {
        case 'Z', '+' -> OptionalLong.of(micros - zone);
        case '-' -> OptionalLong.of(micros + zone);
        default -> OptionalLong.empty();
      };
    } catch (DateTimeException e) {
      return OptionalLong.empty();
    }
  }

  /** The time that a duration such as {@code 3h ago} reaches back to. */
  static long ago(Token token, long nowMicros) {
    String text = token.getText();
    int unitAt = text.length() - "h ago".length();
    long unit =
        switch (text.charAt(unitAt)) {
          case 's' -> SECOND;
          case 'm' -> 60 * SECOND;
          case 'h' -> 3_600 * SECOND;
          case 'D' -> DAY;
          case 'W' -> 7 * DAY;
          case 'M' -> 2_551_442_876_908L;
          default -> 31_556_925_250_733L;
        };
    long count = saturated(token, text.substring(0, unitAt));
    return count > nowMicros / unit ? 0 : nowMicros - count * unit;
  }

  private static long clock(String time) {
    return LocalTime.parse(time).toNanoOfDay() / 1_000;
  }

  private static OptionalLong unsigned(String digits) {
    try {
      return OptionalLong.of(Long.parseUnsignedLong(digits));
    } catch (NumberFormatException e) {
      return OptionalLong.empty();
    }
  }
}
