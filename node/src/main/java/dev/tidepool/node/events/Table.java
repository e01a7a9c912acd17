package dev.tidepool.node.events;

import static dev.tidepool.node.cli.Text.count;
import static dev.tidepool.node.cli.Text.printable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.cli.Cell;
import dev.tidepool.node.client.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Results as a table, a page at a time, so that the first show at once. A page that does not fit
 * the columns above it gets a header of its own.
 */
final class Table implements Printer {
  private static final int PAGE_ROWS = 200;
  private static final int NARROWEST_TEXT = 12;
  private static final String GAP = "  ";
  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private enum Part {
    TIME,
    VALUE,
    FIELD,
    TAGS
  }

  private record Heading(Part part, String name) {}

  private record Row(boolean retracted, Map<Heading, Cell> cells) {}

  private final PrintWriter out;
  private final Consumer<String> notes;
  private final int screenWidth;
  private final List<Row> page = new ArrayList<>();
  private final Map<Heading, Integer> wanted = new LinkedHashMap<>();
  private final Set<Heading> numeric = new HashSet<>();
  private Map<Heading, Integer> widths = Map.of();
  private boolean shortened;
  private long rows;

  Table(PrintWriter out, Consumer<String> notes, int screenWidth) {
    this.out = out;
    this.notes = notes;
    this.screenWidth = screenWidth;
  }

  @Override
  public void add(Results.Item result) throws IOException {
    page.add(new Row(result.type().equals("antiEvent"), cellsOf(result.tree())));
    rows++;
    if (page.size() == PAGE_ROWS) pause();
  }

  @Override
  public void pause() {
    if (page.isEmpty()) return;
    measure();
    Map<Heading, Integer> fitted = fit();
    if (!fitted.equals(widths)) {
      if (!widths.isEmpty()) out.append('\n');
      widths = fitted;
      printLine(" ", heading -> new Cell(printable(heading.name), numeric.contains(heading)));
      printLine(" ", heading -> Cell.of("─".repeat(widths.getOrDefault(heading, 0))));
    }
    for (Row row : page) {
      printLine(row.retracted ? "-" : " ", heading -> row.cells.getOrDefault(heading, Cell.EMPTY));
    }
    page.clear();
    shortened |= !widths.equals(wanted);
  }

  @Override
  public void finish() {
    notes.accept(
        count(rows, "result")
            + (shortened
                ? ", cut to fit the terminal. SELECT fewer fields, or give --lines."
                : "."));
  }

  private static Map<Heading, Cell> cellsOf(JsonNode result) {
    var cells = new LinkedHashMap<Heading, Cell>();
    long micros = result.path("timestamp").asLong();
    if (result.path("lamport").asLong() != 0) {
      Instant time = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
      cells.put(new Heading(Part.TIME, "(time, UTC)"), Cell.of(CLOCK.format(time)));
    }
    JsonNode payload = result.path("payload");
    if (!payload.isObject() || payload.isEmpty()) {
      cells.put(new Heading(Part.VALUE, "(value)"), Cell.of(payload));
    }
    for (Map.Entry<String, JsonNode> field : payload.properties()) {
      cells.put(new Heading(Part.FIELD, field.getKey()), Cell.of(field.getValue()));
    }
    var tags = new ArrayList<String>();
    result.path("tags").forEach(tag -> tags.add(tag.asText()));
    if (!tags.isEmpty())
      cells.put(new Heading(Part.TAGS, "(tags)"), Cell.of(String.join(" ", tags)));
    return cells;
  }

  /** Columns only widen, until new fields come: then those that the page lacks make room. */
  private void measure() {
    var present = new HashSet<Heading>();
    page.forEach(row -> present.addAll(row.cells.keySet()));
    if (!wanted.keySet().containsAll(present) && !widths.equals(wanted)) {
      wanted.keySet().retainAll(present);
      numeric.retainAll(present);
    }
    for (Row row : page) {
      row.cells.forEach(
          (heading, cell) -> {
            if (cell.number() && !wanted.containsKey(heading)) numeric.add(heading);
            if (!cell.number()) numeric.remove(heading);
            wanted.merge(heading, Math.max(cell.width(), Cell.of(heading.name).width()), Math::max);
          });
    }
  }

  /** Narrows the widest text, and then leaves out columns on the right. Numbers stay whole. */
  private Map<Heading, Integer> fit() {
    List<Heading> headings =
        wanted.keySet().stream().sorted(Comparator.comparing(Heading::part)).toList();
    int cap = screenWidth;
    var shown = new LinkedHashMap<Heading, Integer>();
    int used = 0;
    for (Heading heading : headings) {
      used += GAP.length() + widthOf(heading, NARROWEST_TEXT);
      if (used > screenWidth && !shown.isEmpty()) break;
      shown.put(heading, 0);
    }
    while (cap > NARROWEST_TEXT && total(shown.keySet(), cap) > screenWidth) cap--;
    for (var column : shown.entrySet()) column.setValue(widthOf(column.getKey(), cap));
    return shown;
  }

  private int total(Set<Heading> headings, int cap) {
    return headings.stream().mapToInt(heading -> GAP.length() + widthOf(heading, cap)).sum();
  }

  private int widthOf(Heading heading, int cap) {
    int width = Math.max(1, wanted.getOrDefault(heading, 0));
    return numeric.contains(heading) || heading.part == Part.TIME ? width : Math.min(cap, width);
  }

  private void printLine(String mark, Function<Heading, Cell> cells) {
    var line = new ArrayList<String>();
    widths.forEach((heading, width) -> line.add(cells.apply(heading).within(width)));
    out.append((mark + " " + String.join(GAP, line)).stripTrailing()).append('\n');
  }
}
