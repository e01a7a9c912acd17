package dev.tidepool.node.csv;

import static dev.tidepool.node.cli.Text.quoted;

import dev.tidepool.node.cli.BadInputException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the times of one column, in the way that the options or all its values together show. */
final class TimeColumn {
  private final @Nullable TimeFormat format;
  private final Zones zones;
  private @Nullable DateOrder order;
  private @Nullable TimeNumber unit;

  TimeColumn(Iterable<Row> rows, Column column, CsvOptions options, Consumer<String> notes) {
    this.format = options.timeFormat;
    this.order = options.dateOrder;
    this.zones = new Zones(options.zone, options.repeatedHour);
    if (format == null) survey(rows, column, notes);
  }

  /**
   * @throws BadValueException if the cell holds no time, or not just one
   */
  Instant read(String cell) {
    Reading reading =
        format == null
            ? unformatted(cell)
            : format
                .read(cell)
                .orElseThrow(
                    () -> new BadValueException("does not fit --time-format " + format + "."));
    return zones.instantOf(reading);
  }

  private Reading unformatted(String cell) {
    WrittenTime written = WrittenTime.parse(cell).orElse(null);
    if (written == null) {
      return TimeNumber.likelyFor(cell)
          .flatMap(likely -> likely.read(cell))
          .orElseThrow(
              () ->
                  new BadValueException(
                      "is not a date that exists, in a known spelling. For another spelling, give --time-format."));
    }
    LocalDate date =
        written.dependsOnOrder()
            ? written.dates().get(order)
            : written.dates().values().iterator().next();
    if (date == null) throw new BadValueException("does not fit --date-order " + order + ".");
    return written.on(date);
  }

  /** Settles the order of dates and the unit of numbers, and says so where a convention decided. */
  private void survey(Iterable<Row> rows, Column column, Consumer<String> notes) {
    var evidence = new DateOrderEvidence();
    Row byConvention = null;
    for (Row row : rows) {
      String cell = row.get(column);
      WrittenTime written = WrittenTime.parse(cell).orElse(null);
      if (written != null) evidence.add(row.line(), cell, written);
      boolean conventional =
          written == null ? settleUnit(row, cell) : written.shortYear() && order == null;
      if (conventional && byConvention == null) byConvention = row;
    }
    if (order == null) order = evidence.order().orElse(null);
    if (byConvention != null) {
      String cell = byConvention.get(column);
      notes.accept(
          "Read %s on line %d as %s, and the others like it. If that is wrong, give %s."
              .formatted(
                  quoted(cell),
                  byConvention.line(),
                  unformatted(cell).local(),
                  WrittenTime.parse(cell).isPresent() ? "--date-order" : "--time-format"));
    }
  }

  /** Whether the cell is a number that could be a time. */
  private boolean settleUnit(Row row, String cell) {
    TimeNumber likely = TimeNumber.likelyFor(cell).orElse(null);
    if (likely == null) return false;
    if (unit != null && unit != likely) {
      throw new BadInputException(
          "Line %d: %s looks like %s, but the numbers above it like %s. Mend it, or give --time-format."
              .formatted(row.line(), quoted(cell), likely, unit));
    }
    unit = likely;
    return true;
  }
}
