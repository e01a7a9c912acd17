package dev.tidepool.node.swarm;

import static dev.tidepool.node.cli.Text.count;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.cli.Cell;
import dev.tidepool.node.cli.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code tidepool status} shows a person. Much of the text comes from other nodes. */
final class StatusPage {
  private static final int SHORT_ID_LENGTH = 8;
  private static final int LABEL_WIDTH = 9;

  private final JsonNode status;
  private final JsonNode swarm;
  private final int width;
  private final List<String> lines = new ArrayList<>();

  StatusPage(JsonNode status, int width) {
    this.status = status;
    this.width = width;
    swarm = status.path("swarm");
    addNode();
    addTable(
        List.of("NODE", "ID", "ROLE", "REACH", "LACKS", "CLOCK", "ADDRESS"),
        swarm.path("nodes"),
        this::nodeRow);
    addProblems();
  }

  List<String> lines() {
    return lines;
  }

  /** Two nodes may have the same name. */
  static String label(JsonNode node) {
    String name = node.path("name").asText();
    String id = shortId(node);
    return id.isEmpty() || id.equals(name) ? name : name + " (" + id + ")";
  }

  private void addNode() {
    Duration up = Duration.ofSeconds(status.path("uptimeSeconds").asLong());
    long behind = swarm.path("behind").asLong();
    addField("Name", status.path("name").asText());
    addField("Id", status.path("id").asText());
    addField("Version", status.path("version").asText());
    addField(
        "Up for",
        "%d d %d h %d min %d s"
            .formatted(up.toDays(), up.toHoursPart(), up.toMinutesPart(), up.toSecondsPart()));
    addField(
        "Holds",
        count(status.path("events").asLong(), "event")
            + " in "
            + count(status.path("streams").asLong(), "stream")
            + (behind > 0 ? ", and has yet to fetch " + count(behind, "event") : ""));
    addField("Settled", horizon());
    addField("Fish", String.join(", ", status.path("fish").findValuesAsText("name")));
  }

  private String horizon() {
    JsonNode horizon = swarm.path("horizon");
    String reached =
        horizon.path("time").isTextual()
            ? "up to "
                + Instant.parse(horizon.path("time").asText()).truncatedTo(ChronoUnit.SECONDS)
            : horizon.path("lamport").asLong() > 0
                ? "up to lamport " + horizon.path("lamport")
                : "nothing yet";
    // In a busy swarm the newest event waits for every node, so only those that matter are named.
    Stream<JsonNode> furthestBack = horizon.path("heldBackBy").valueStream().limit(1);
    Stream<JsonNode> absent = swarm.path("nodes").valueStream().filter(StatusPage::isMissed);
    List<String> holders =
        Stream.concat(furthestBack, absent).map(StatusPage::label).distinct().toList();
    return holders.isEmpty() ? reached : reached + ", held back by " + Text.some(holders);
  }

  private List<Cell> nodeRow(JsonNode node) {
    JsonNode skew = node.path("clockSkewMillis");
    List<String> addresses = texts(node.path("addresses"));
    return List.of(
        Cell.of(node.path("name")),
        Cell.of(shortId(node)),
        Cell.of(node.path("role")),
        Cell.of(node.path("reach")),
        number("%,d", node.path("lag").asLong()),
        skew.isNumber()
            ? number("%+,.1f s", Math.round(skew.asLong() / 100.0) / 10.0)
            : new Cell("", true),
        Cell.of(addresses.isEmpty() ? "" : addresses.get(0) + (addresses.size() > 1 ? " …" : "")));
  }

  private void addProblems() {
    var problems = new ArrayList<>(texts(swarm.path("problems")));
    for (JsonNode node : swarm.path("nodes")) {
      texts(node.path("problems")).forEach(problem -> problems.add(label(node) + ": " + problem));
      if (isMissed(node)) {
        problems.add(
            "%s %s, and nothing newer settles without it. If it is gone for good, use \"tidepool retire\"."
                .formatted(
                    label(node),
                    node.path("id").isTextual() ? "is out of reach" : "has not joined yet"));
      }
    }
    JsonNode breaks = swarm.path("breaks");
    if (breaks.path("events").asLong() > 0) {
      problems.add(
          "%s arrived below the horizon since this node started, so settled states may have changed. The last such arrival began with %s."
              .formatted(
                  count(breaks.path("events").asLong(), "event"),
                  breaks.at("/last/firstEventId").asText()));
    }
    problems.addAll(texts(swarm.path("fishDifferences")));
    lines.add("");
    lines.add(problems.isEmpty() ? "No problems." : count(problems.size(), "problem") + ":");
    problems.forEach(problem -> addWrapped("- ", problem));
  }

  private void addField(String label, String value) {
    addWrapped(Cell.of(label).within(LABEL_WIDTH), value);
  }

  private void addWrapped(String lead, String text) {
    String line = lead;
    for (String word : Text.printable(text).split(" ", -1)) {
      if (line.length() > lead.length() && new Cell(line + word, false).width() > width) {
        lines.add(line.stripTrailing());
        line = " ".repeat(lead.length());
      }
      line += word + " ";
    }
    lines.add(line.stripTrailing());
  }

  private void addTable(
      List<String> headings, JsonNode items, Function<JsonNode, List<Cell>> cellsOf) {
    if (items.isEmpty()) return;
    List<List<Cell>> rows =
        items.valueStream().map(cellsOf).collect(Collectors.toCollection(ArrayList::new));
    List<Integer> columns = IntStream.range(0, headings.size()).boxed().toList();
    rows.add(
        0,
        columns.stream().map(i -> new Cell(headings.get(i), rows.get(0).get(i).number())).toList());
    List<Integer> widths =
        columns.stream()
            .map(i -> rows.stream().mapToInt(row -> row.get(i).width()).max().orElseThrow())
            .toList();
    lines.add("");
    for (List<Cell> row : rows) {
      lines.add(
          columns.stream()
              .map(i -> row.get(i).within(widths.get(i)))
              .collect(Collectors.joining("  "))
              .stripTrailing());
    }
  }

  private static boolean isMissed(JsonNode node) {
    return node.path("holdsBack").asBoolean() && node.path("reach").asText().equals("unreachable");
  }

  private static Cell number(String format, Number value) {
    return new Cell(String.format(Locale.ROOT, format, value), true);
  }

  private static String shortId(JsonNode node) {
    String id = node.path("id").asText("");
    return id.substring(0, Math.min(id.length(), SHORT_ID_LENGTH));
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
