package dev.tidepool.node.csv;

import static dev.tidepool.node.cli.Text.quoted;
import static dev.tidepool.node.csv.DateOrder.DAY_FIRST;
import static dev.tidepool.node.csv.DateOrder.MONTH_FIRST;
import static dev.tidepool.node.csv.DateOrder.YEAR_FIRST;
import static java.util.Objects.requireNonNull;

import dev.tidepool.node.cli.BadInputException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Works out from a whole column how its dates are ordered. One 31st settles it for all. */
final class DateOrderEvidence {
  private record Cell(long line, String text, WrittenTime time) {
    boolean allows(DateOrder order) {
      return time.dates().containsKey(order);
    }

    LocalDate as(DateOrder order) {
      return requireNonNull(time.dates().get(order));
    }
  }

  /** Cells are alike if the same orders fit them and agree on them. The first speaks for all. */
  private final Map<List<Integer>, Cell> firstOfItsKind = new LinkedHashMap<>();

  private final Collection<Cell> cells = firstOfItsKind.values();
  private final Map<DateOrder, LongSummaryStatistics> days = new EnumMap<>(DateOrder.class);

  void add(long line, String text, WrittenTime time) {
    if (!time.dependsOnOrder()) return;
    List<LocalDate> dates = List.copyOf(time.dates().values());
    var kind = new ArrayList<Integer>();
    for (DateOrder order : DateOrder.values()) {
      LocalDate date = time.dates().get(order);
      kind.add(date == null ? -1 : dates.indexOf(date));
      if (date != null)
        days.computeIfAbsent(order, first -> new LongSummaryStatistics()).accept(date.toEpochDay());
    }
    firstOfItsKind.putIfAbsent(kind, new Cell(line, text, time));
  }

  /**
   * Empty if no date depends on it.
   *
   * @throws BadInputException if no order fits all dates, or two fit and disagree
   */
  Optional<DateOrder> order() {
    if (cells.isEmpty()) return Optional.empty();
    var fitting = new ArrayList<DateOrder>();
    for (DateOrder order : DateOrder.values()) {
      if (cells.stream().allMatch(cell -> cell.allows(order))) fitting.add(order);
    }
    if (fitting.isEmpty()) throw conflict();
    DateOrder first = fitting.get(0);
    // Most columns like 31/01/24 also fit year-first, which scatters them over three decades. That
    // reading is a rival only where it brings the dates closer together.
    if (first != YEAR_FIRST && fitting.contains(YEAR_FIRST) && days(YEAR_FIRST) >= days(first)) {
      fitting.remove(YEAR_FIRST);
    }
    for (Cell cell : cells) {
      if (fitting.stream().map(cell::as).distinct().count() > 1) throw ambiguity(cell, fitting);
    }
    return Optional.of(first);
  }

  private long days(DateOrder order) {
    LongSummaryStatistics span = requireNonNull(days.get(order));
    return span.getMax() - span.getMin();
  }

  private static BadInputException ambiguity(Cell cell, List<DateOrder> orders) {
    return new BadInputException(
        "Line %d: %s could be %s, and no other date in its column settles it. Give %s."
            .formatted(
                cell.line,
                quoted(cell.text),
                orders.stream()
                    .map(order -> "%s (%s)".formatted(cell.as(order), order))
                    .collect(Collectors.joining(" or ")),
                orders.stream()
                    .map(order -> "--date-order " + order)
                    .collect(Collectors.joining(" or "))));
  }

  private BadInputException conflict() {
    return new BadInputException(
        "The dates are not all in one order: %s and %s. Mend the wrong ones, or give --date-order with --skip-bad-rows."
            .formatted(firstAgainst(DAY_FIRST), firstAgainst(MONTH_FIRST)));
  }

  private String firstAgainst(DateOrder order) {
    Cell cell = cells.stream().filter(one -> !one.allows(order)).findFirst().orElseThrow();
    return "%s on line %d cannot be %s".formatted(quoted(cell.text), cell.line, order);
  }
}
