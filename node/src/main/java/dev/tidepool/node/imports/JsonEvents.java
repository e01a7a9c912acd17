package dev.tidepool.node.imports;

import static dev.tidepool.node.cli.Text.count;
import static dev.tidepool.node.cli.Text.quoted;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Lines;
import dev.tidepool.node.csv.BadRows;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Reads what {@code export} writes, and the answer to a query on Actyx. */
final class JsonEvents {
  private final Spool spool;
  private final BadRows bad;
  private final Consumer<String> notes;
  private final boolean inAnyOrder;
  private long lastLamport;
  private long warnings;

  JsonEvents(Spool spool, BadRows bad, boolean inAnyOrder, Consumer<String> notes) {
    this.spool = spool;
    this.bad = bad;
    this.inAnyOrder = inAnyOrder;
    this.notes = notes;
  }

  void read(InputStream in) throws IOException {
    var lines = new Lines(in, Lines.MAX_EVENT_BYTES);
    try {
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        try {
          add(line, lines.number());
        } catch (IllegalArgumentException e) {
          bad.add(lines.number(), String.valueOf(e.getMessage()));
        }
      }
    } catch (Lines.TooLongException e) {
      throw new BadInputException(String.valueOf(e.getMessage()), e);
    }
    bad.settle();
    if (warnings > 0) {
      notes.accept(
          "The file holds %s from the query that made it, so that query may have skipped events."
              .formatted(count(warnings, "warning")));
    }
  }

  private void add(byte[] json, long number) throws IOException {
    EventLine line = EventLine.parse(json);
    if (line.type().equals("offsets")) return;
    if (line.type().equals("diagnostic")) {
      JsonNode diagnostic = JsonText.parse(json);
      if (diagnostic.path("severity").asText().equals("error")) {
        throw new IllegalArgumentException(
            "The query that made the file failed here, so events are missing: %s."
                .formatted(quoted(diagnostic.path("message").asText())));
      }
      warnings++;
      return;
    }
    spool.add(json, line.draft(spool.appId()));
    if (line.lamport() == null) return;
    if (line.lamport() < lastLamport && !inAnyOrder) {
      throw new BadInputException(
          "Line %d has a lower lamport than the event before it, so the file is not in log order. Query with \"order\":\"asc\", or give --file-order to import it as it stands."
              .formatted(number));
    }
    lastLamport = line.lamport();
  }
}
