package dev.tidepool.runtime.aql.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** How a value reads between backticks. */
public final class Interpolation {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private Interpolation() {}

  public static String textOf(Value value) {
    if (value instanceof Value.Text text) return text.string();
    if (value instanceof Value.Natural natural) return natural.toString();
    if (value instanceof Value.Exact exact && exact.isInteger()) return exact.number().toString();

    if (value instanceof Value.Numeric number) return textOf(number.asDouble());
    if (value instanceof Value.Time time) {
      return TIME.format(Instant.EPOCH.plus(time.micros(), ChronoUnit.MICROS));
    }
    if (value instanceof Value.Bool bool) return bool.isTrue() ? "TRUE" : "FALSE";
    if (value instanceof Value.Null) return "NULL";
    if (value instanceof Value.Bytes) return "BYTES";
    boolean isArray =
        value instanceof Value.Array || (value instanceof Encoded encoded && encoded.isArray());
    return isArray ? "ARRAY" : "OBJECT";
  }

  private static String textOf(double number) {
    if (!Double.isFinite(number))
      throw new EvaluationException("The number is too large for a float.");
    // Java 17's own digits are not always the shortest.
    String shortest = NumberOutput.toString(number, true);
    double size = Math.abs(number);
    if (!shortest.contains("E") || size > 1e16 || size < 1e-6) return shortest.replace('E', 'e');
    String plain = new BigDecimal(shortest).stripTrailingZeros().toPlainString();
    return plain.contains(".") ? plain : plain + ".0";
  }
}
