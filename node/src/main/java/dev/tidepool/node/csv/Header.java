package dev.tidepool.node.csv;

import static dev.tidepool.node.cli.Text.quoted;

import dev.tidepool.node.cli.BadInputException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The row that names the columns. Looking for it also settles the separator. */
record Header(Row row, char separator) {
  private static final int MAX_TITLE_ROWS = 200;
  private static final int MAX_LISTED_COLUMNS = 40;
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s_-]+");

  /**
   * The first row with all the wanted names. Failing that, the likeliest row, so that the user can
   * be shown its names: the widest of those that have the most.
   */
  static Optional<Header> find(
      CsvText text, List<Character> separators, Collection<String> wanted) {
    var candidates = new ArrayList<Header>();
    for (char separator : separators) {
      for (Row row : text.firstRows(separator, MAX_TITLE_ROWS + 1)) {
        candidates.add(new Header(row, separator));
      }
    }
    return candidates.stream()
        .min(
            Comparator.comparingLong((Header header) -> header.missing(wanted))
                .thenComparingInt(
                    header ->
                        !wanted.isEmpty() && header.missing(wanted) == 0 ? 0 : -header.width())
                .thenComparingLong(header -> header.row.line()));
  }

  /** How many columns there are, up to the last one that has a name. */
  int width() {
    int width = row.cells().size();
    while (row.cells().get(width - 1).isEmpty()) width--;
    return width;
  }

  Column column(String name, String option) {
    List<Column> matches = matches(name);
    if (matches.size() == 1) return matches.get(0);
    if (matches.isEmpty()) {
      throw new BadInputException(
          "There is no column %s. Give %s one of the names on line %d: %s.%s"
              .formatted(
                  quoted(name),
                  option,
                  row.line(),
                  row.filledCells().stream()
                      .limit(MAX_LISTED_COLUMNS)
                      .map(cell -> quoted(cell))
                      .collect(Collectors.joining(", ")),
                  width() == 1 ? " If that is several columns, give --separator." : ""));
    }
    throw new BadInputException(
        "On line %d, columns %d and %d are both called %s. Rename one, so that %s can tell them apart."
            .formatted(
                row.line(),
                matches.get(0).index() + 1,
                matches.get(1).index() + 1,
                quoted(name),
                option));
  }

  private long missing(Collection<String> wanted) {
    return wanted.stream().filter(name -> matches(name).isEmpty()).count();
  }

  private List<Column> matches(String name) {
    List<Column> exact = columnsWhere(name::equals);
    String key = key(name);
    return exact.isEmpty() ? columnsWhere(cell -> key(cell).equals(key)) : exact;
  }

  private List<Column> columnsWhere(Predicate<String> test) {
    return IntStream.range(0, row.cells().size())
        .mapToObj(index -> new Column(index, row.cells().get(index)))
        .filter(column -> !column.name().isEmpty() && test.test(column.name()))
        .toList();
  }

  /** "Case ID", "case_id" and "CaseId" are one name. */
  private static String key(String name) {
    String plain = Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    return BETWEEN_WORDS.matcher(plain).replaceAll("");
  }
}
