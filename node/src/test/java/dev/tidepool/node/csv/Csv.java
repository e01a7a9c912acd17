package dev.tidepool.node.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.node.csv.CsvTable.Wanted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine;

/** Reads a file's columns "Order No" and "When", under options as a user types them. */
final class Csv {
  private static final Wanted ORDER = new Wanted("Order No", "--case");
  private static final Wanted WHEN = new Wanted("When", "--time");

  final List<String> notes = new ArrayList<>();
  private final Path file;

  Csv(Path folder) {
    this.file = folder.resolve("log.csv");
  }

  List<String> rows(String text, String... options) throws IOException {
    return rows(text.getBytes(UTF_8), options);
  }

  /** Each row as "order@instant". */
  List<String> rows(byte[] content, String... options) throws IOException {
    Files.write(file, content);
    var parsed = new CsvOptions();
    new CommandLine(parsed).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(options);
    var rows = new ArrayList<String>();
    try (var table = CsvTable.read(file, parsed, List.of(ORDER, WHEN), notes::add)) {
      table.readTimes(table.column(WHEN));
      for (Row row : table.rows()) rows.add(row.get(table.column(ORDER)) + "@" + row.time());
    }
    return rows;
  }

  /** The instants of a column with these cells, the first of them on line 2. */
  List<String> times(List<String> cells, String... options) throws IOException {
    String body = cells.stream().map(cell -> "x;" + cell + "\n").collect(Collectors.joining());
    return rows("Order No;When\n" + body, options).stream().map(row -> row.substring(2)).toList();
  }
}
