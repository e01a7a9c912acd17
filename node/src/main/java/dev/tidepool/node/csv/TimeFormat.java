package dev.tidepool.node.csv;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** One way to write all the times of a column. */
interface TimeFormat {
  /** Empty if the cell is not in this format. */
  Optional<Reading> read(String cell);

  /** A pattern of {@link DateTimeFormatter}. */
  final class Patterned implements TimeFormat {
    private final String pattern;
    private final DateTimeFormatter formatter;

    Patterned(String pattern) {
      this.pattern = pattern;
      // Strict, or 30 February would become the 28th. A strict "yyyy" needs an era.
      this.formatter =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(pattern)
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
    }

    @Override
    public Optional<Reading> read(String cell) {
      try {
        TemporalAccessor parsed = formatter.parse(cell);
        // "hh" without AM or PM gives no time of day, which must not pass for midnight.
        boolean hasClock =
            Stream.of(ChronoField.values()).anyMatch(f -> f.isTimeBased() && parsed.isSupported(f));
        LocalTime clock = hasClock ? LocalTime.from(parsed) : LocalTime.MIDNIGHT;
        ZoneId zone = parsed.query(TemporalQueries.zone());
        return Optional.of(
            new Reading(LocalDate.from(parsed).atTime(clock), zone == null ? null : zone.getId()));
      } catch (DateTimeException mismatch) {
        return Optional.empty();
      }
    }

    @Override
    public String toString() {
      return '"' + pattern + '"';
    }
  }

  final class Converter implements ITypeConverter<TimeFormat> {
    @Override
    public TimeFormat convert(String name) {
      for (TimeNumber number : TimeNumber.values()) {
        if (number.toString().equalsIgnoreCase(name)) return number;
      }
      try {
        return new Patterned(name);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(
            "give one of %s, or a pattern such as \"dd/MM/yyyy HH:mm\""
                .formatted(List.of(TimeNumber.values())));
      }
    }
  }
}
