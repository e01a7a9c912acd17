package dev.tidepool.node.csv;

import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Where the year, the month and the day stand among the three fields of a date. */
enum DateOrder {
  DAY_FIRST(2, 1, 0),
  MONTH_FIRST(2, 0, 1),
  YEAR_FIRST(0, 1, 2);

  final int year;
  final int month;
  final int day;

  DateOrder(int year, int month, int day) {
    this.year = year;
    this.month = month;
    this.day = day;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static final class Converter implements ITypeConverter<DateOrder> {
    @Override
    public DateOrder convert(String name) {
      for (DateOrder order : values()) {
        if (order.toString().equalsIgnoreCase(name)) return order;
      }
      throw new TypeConversionException("give day-first, month-first or year-first");
    }
  }
}
