package dev.tidepool.node.imports;

import static dev.tidepool.node.cli.Text.quoted;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Tagging;
import dev.tidepool.node.csv.BadRows;
import dev.tidepool.node.csv.Column;
import dev.tidepool.node.csv.ColumnTypes;
import dev.tidepool.node.csv.CsvOptions;
import dev.tidepool.node.csv.CsvTable;
import dev.tidepool.node.csv.Row;
import dev.tidepool.node.csv.TypeOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that turn the rows of a CSV file into events, and the turning. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CsvEvents {
  private static final int WATCHED_ENTITIES = 100_000;

  @Option(
      names = "--id",
      paramLabel = "TAG:{COLUMN}",
      description = "The entity that a row belongs to: gives it both TAG and TAG:<its cell>.")
  @Nullable String entity;

  @Option(
      names = {"-t", "--tag"},
      paramLabel = "TEMPLATE",
      description = "A tag, in which {COLUMN} stands for the row's cell. Repeatable.")
  List<String> tags = new ArrayList<>();

  @Option(
      names = "--time",
      paramLabel = "COLUMN",
      description = "When each row happened. Default: the time of the import.")
  @Nullable String timeColumn;

  @Option(names = "--sort-by-time", description = "Imports the rows in order of --time.")
  boolean sortByTime;

  @Option(
      names = "--field",
      paramLabel = "NAME=COLUMN",
      description = "Stores a column under another name. Repeatable.")
  Map<String, String> renamed = new LinkedHashMap<>();

  @Option(
      names = "--set",
      paramLabel = "NAME=TEXT",
      description = "Adds the same field to every payload, such as type=performed. Repeatable.")
  Map<String, String> constants = new LinkedHashMap<>();

  @Mixin TypeOptions types;
  @Mixin CsvOptions csv;

  boolean hasTags() {
    return entity != null || !tags.isEmpty();
  }

  boolean hasShape() {
    return timeColumn != null || sortByTime || !renamed.isEmpty() || !constants.isEmpty();
  }

  BadRows badRows(Consumer<String> notes) {
    return new BadRows(csv, notes);
  }

  void read(Path file, Spool spool, Consumer<String> notes) throws IOException {
    List<TagTemplate> templates =
        Stream.concat(
                entity == null ? Stream.empty() : Tagging.ofEntity(entity).stream(), tags.stream())
            .map(TagTemplate::new)
            .toList();
    var wanted = new ArrayList<CsvTable.Wanted>();
    templates.forEach(template -> wanted.addAll(template.columns()));
    CsvTable.Wanted when = timeColumn == null ? null : new CsvTable.Wanted(timeColumn, "--time");
    if (when != null) wanted.add(when);
    else if (sortByTime) throw new BadInputException("--sort-by-time needs --time COLUMN.");

    try (var table = CsvTable.read(file, csv, wanted, notes)) {
      convert(table, when == null ? null : table.column(when), templates, spool, notes);
    }
  }

  private void convert(
      CsvTable table,
      @Nullable Column time,
      List<TagTemplate> templates,
      Spool spool,
      Consumer<String> notes)
      throws IOException {
    if (time != null) table.readTimes(time);
    if (sortByTime) table.sortByTime();
    Map<String, Column> fields = fields(table);
    var typed =
        new ColumnTypes(
            table,
            fields.values().stream().filter(column -> !column.equals(time)).toList(),
            types,
            notes);
    List<Function<Row, String>> tagsOfRow = templates.stream().map(one -> one.on(table)).toList();
    if (time != null && entity != null && !sortByTime)
      noteDisorder(table.rows(), tagsOfRow.get(1), notes);

    BadRows bad = badRows(notes);
    for (Row row : table.rows()) {
      ObjectNode event = JsonText.object();
      ArrayNode names = event.putArray("tags");
      tagsOfRow.forEach(tag -> names.add(tag.apply(row)));
      ObjectNode payload = event.putObject("payload");
      constants.forEach(payload::put);
      Instant instant = row.time();
      try {
        if (instant != null) event.put("timestamp", micros(instant));
        fields.forEach(
            (name, column) -> {
              if (column.equals(time)) payload.put(name, String.valueOf(instant));
              else if (!row.get(column).isEmpty()) payload.set(name, typed.value(row, column));
            });
        byte[] line = JsonText.bytes(event);
        spool.add(line, EventLine.parse(line).draft(spool.appId()));
      } catch (IllegalArgumentException e) {
        bad.add(row.line(), String.valueOf(e.getMessage()));
      }
    }
    bad.settle();
  }

  /** The payload's fields by name, in the order of their columns. */
  private Map<String, Column> fields(CsvTable table) {
    var newNames = new HashMap<Column, List<String>>();
    renamed.forEach(
        (name, column) ->
            newNames
                .computeIfAbsent(
                    table.column(new CsvTable.Wanted(column, "--field")), same -> new ArrayList<>())
                .add(name));
    var fields = new LinkedHashMap<String, Column>();
    for (Column column : table.columns()) {
      for (String name : newNames.getOrDefault(column, List.of(column.name()))) {
        if (fields.put(name, column) != null || constants.containsKey(name)) {
          throw new BadInputException(
              "Two fields would be called %s. Rename column %d, in the file or with --field."
                  .formatted(quoted(name), column.index() + 1));
        }
      }
    }
    return fields;
  }

  /** A file that is sorted newest first would otherwise tell each entity's story backwards. */
  private static void noteDisorder(
      Iterable<Row> rows, Function<Row, String> entityOf, Consumer<String> notes) {
    record Seen(long line, Instant time) {}
    var latest = new LinkedHashMap<String, Seen>(16, 0.75f, true);
    for (Row row : rows) {
      var seen = new Seen(row.line(), requireNonNull(row.time()));
      Seen before = latest.put(entityOf.apply(row), seen);
      if (latest.size() > WATCHED_ENTITIES) latest.remove(latest.keySet().iterator().next());
      if (before != null && seen.time.isBefore(before.time)) {
        notes.accept(
            "Line %d is earlier than line %d, and both belong to %s. Events keep the file's order, unless you give --sort-by-time."
                .formatted(row.line(), before.line(), quoted(entityOf.apply(row))));
        return;
      }
    }
  }

  private static long micros(Instant time) {
    return TimeUnit.SECONDS.toMicros(time.getEpochSecond()) + time.getNano() / 1_000;
  }
}
