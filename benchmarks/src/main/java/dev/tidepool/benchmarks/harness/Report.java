package dev.tidepool.benchmarks.harness;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The results of a run, as a Markdown table or as JSON. */
public final class Report {
  private static final List<String> HEADINGS =
      List.of(
          "Workload",
          "Variant",
          "Unit",
          "Tidepool",
          "Peer",
          "Its figure",
          "Ratio",
          "Target",
          "Met");
  private static final Set<String> FIGURES = Set.of("Tidepool", "Its figure", "Ratio");

  private final List<Row> rows = new ArrayList<>();

  private record Row(String workload, Result result) {}

  public void add(String workload, List<Result> results) {
    results.forEach(result -> rows.add(new Row(workload, result)));
  }

  /** A sentence for each count target that was missed. */
  public List<String> missedCounts() {
    return rows.stream()
        .filter(row -> row.result.missesCount())
        .map(
            row ->
                "The workload %s missed its count target (%s)."
                    .formatted(row.workload, row.result.variant()))
        .toList();
  }

  public String json() {
    ArrayNode list = JsonNodeFactory.instance.arrayNode();
    for (Row row : rows) {
      Result result = row.result;
      Optional<Target> target = Optional.ofNullable(result.target());
      list.addObject()
          .put("workload", row.workload)
          .put("variant", result.variant())
          .put("unit", result.unit().label)
          .put("tidepool", result.tidepool())
          .put("peer", result.peer())
          .put("peerName", result.peerName())
          .put("ratio", result.ratio())
          .put("target", target.map(Target::value).orElse(null))
          .put(
              "targetKind",
              target.map(aim -> aim.kind().name().toLowerCase(Locale.ROOT)).orElse(null))
          .put("met", result.met());
    }
    return list.toPrettyString();
  }

  public String table() {
    var lines = new ArrayList<>(List.of(HEADINGS));
    rows.forEach(row -> lines.add(cells(row.workload, row.result)));
    var format = new StringBuilder("|");
    var rule = new ArrayList<String>();
    for (String heading : HEADINGS) {
      int column = rule.size();
      int width = lines.stream().mapToInt(line -> line.get(column).length()).max().orElseThrow();
      boolean isFigure = FIGURES.contains(heading);
      format.append(isFigure ? " %" : " %-").append(width).append("s |");
      rule.add("-".repeat(width - 1) + (isFigure ? ":" : "-"));
    }
    lines.add(1, rule);
    return lines.stream()
        .map(line -> format.toString().formatted(line.toArray()))
        .collect(Collectors.joining("\n"));
  }

  private static List<String> cells(String workload, Result result) {
    return List.of(
        workload,
        result.variant(),
        result.unit().label,
        figure(result.tidepool()),
        cell(result.peerName(), name -> name),
        result.peerName() != null && result.peer() == null
            ? "missing"
            : cell(result.peer(), Report::figure),
        cell(result.ratio(), ratio -> figure(ratio) + "×"),
        cell(result.target(), Report::wording),
        cell(result.met(), met -> met ? "yes" : "no"));
  }

  private static <T> String cell(@Nullable T value, Function<T, String> text) {
    return value == null ? "" : text.apply(value);
  }

  private static String wording(Target target) {
    String value = figure(target.value());
    return target.kind() == Target.Kind.RATIO ? "≥ " + value + "×" : "≤ " + value;
  }

  private static String figure(double value) {
    boolean whole = value >= 100 || value == Math.rint(value);
    return String.format(Locale.ROOT, whole ? "%,.0f" : "%.2f", value);
  }
}
