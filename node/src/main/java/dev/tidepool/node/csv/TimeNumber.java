package dev.tidepool.node.csv;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A time written as a count of days or of parts of a second. */
enum TimeNumber implements TimeFormat {
  SPREADSHEET("1899-12-30", "86400"),
  SPREADSHEET_1904("1904-01-01", "86400"),
  EPOCH_SECONDS("1970-01-01", "1"),
  EPOCH_MILLIS("1970-01-01", "1e-3"),
  EPOCH_MICROS("1970-01-01", "1e-6"),
  EPOCH_NANOS("1970-01-01", "1e-9");

  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,19}([.,]\\d{1,20})?");
  private static final BigDecimal MAX_SECONDS = new BigDecimal("1e12");

  private final LocalDateTime origin;
  private final BigDecimal unitSeconds;

  TimeNumber(String origin, String unitSeconds) {
    this.origin = LocalDate.parse(origin).atStartOfDay();
    this.unitSeconds = new BigDecimal(unitSeconds);
  }

  /** The unit in which the number falls between 1980 and 2100. No number does so in two. */
  static Optional<TimeNumber> likelyFor(String cell) {
    return Stream.of(values())
        .filter(unit -> unit != SPREADSHEET_1904)
        .filter(
            unit ->
                unit.read(cell)
                    .map(reading -> reading.local().getYear())
                    .filter(year -> year >= 1980 && year < 2100)
                    .isPresent())
        .findFirst();
  }

  @Override
  public Optional<Reading> read(String cell) {
    if (!NUMBER.matcher(cell).matches()) return Optional.empty();
    var number = new BigDecimal(cell.replace(',', '.'));
    BigDecimal seconds = countsDays() ? secondsOfDays(number) : number.multiply(unitSeconds);
    if (seconds.abs().compareTo(MAX_SECONDS) > 0) return Optional.empty();
    LocalDateTime time =
        origin
            .plusSeconds(seconds.longValue())
            .plusNanos(seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    // A spreadsheet's number is a local time, and an epoch number an instant.
    return Optional.of(new Reading(time, countsDays() ? null : "Z"));
  }

  /** A fraction of a day is seldom exact, so take the whole second if the digits allow for it. */
  private BigDecimal secondsOfDays(BigDecimal days) {
    BigDecimal seconds = days.multiply(unitSeconds);
    BigDecimal whole = seconds.setScale(0, RoundingMode.HALF_UP);
    boolean fits = whole.subtract(seconds).abs().compareTo(days.ulp().multiply(unitSeconds)) < 0;
    return fits ? whole : seconds.setScale(3, RoundingMode.HALF_UP);
  }

  private boolean countsDays() {
    return this == SPREADSHEET || this == SPREADSHEET_1904;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
