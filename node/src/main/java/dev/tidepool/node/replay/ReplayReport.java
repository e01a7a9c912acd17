package dev.tidepool.node.replay;

import static dev.tidepool.node.cli.Text.count;
import static dev.tidepool.node.cli.Text.quoted;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.tidepool.simulation.Fault;
import dev.tidepool.simulation.Mismatch;
import dev.tidepool.simulation.replay.Replay;
import dev.tidepool.twins.Case;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How a replay went, for people and for programs. */
record ReplayReport(Replay.Outcome outcome, long seed) {
  private static final int MAX_STEPS_SHOWN = 8;

  // Escaped, a file's text cannot steer a terminal, and reads the same in any encoding.
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  void printJson(PrintWriter out) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      json.writeNumberField("events", outcome.events());
      json.writeNumberField("devices", outcome.devices());
      json.writeNumberField("partitions", fired(Fault.PARTITION));
      json.writeNumberField("timeTravels", outcome.timeTravels());
      json.writeBooleanField("converged", outcome.converged());
      json.writeObjectFieldStart("cases");
      for (Map.Entry<String, Case> entry : outcome.cases().entrySet()) {
        json.writeObjectFieldStart(entry.getKey());
        json.writeArrayFieldStart("route");
        for (Case.Step step : entry.getValue().route()) {
          json.writeStartObject();
          json.writeStringField("activity", step.activity());
          json.writeStringField("device", step.device());
          json.writeStringField("time", step.time().toString());
          json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
      }
      json.writeEndObject();
      json.writeEndObject();
    }
    out.println();
  }

  void printSummary(PrintWriter out) {
    out.printf(
        Locale.ROOT,
        """
        Replayed %s of %s on %s, with seed %d.

          Partitions    %,d
          Messages      %,d dropped, %,d delayed, %,d repeated, %,d reordered
          Time travels  %,d (a late event made a twin roll back and replay)
          Converged     %s
        """,
        count(outcome.events(), "event"),
        count(outcome.cases().size(), "case"),
        count(outcome.devices(), "node"),
        seed,
        fired(Fault.PARTITION),
        fired(Fault.DROP),
        fired(Fault.DELAY),
        fired(Fault.REPEAT),
        fired(Fault.REORDER),
        outcome.timeTravels(),
        outcome.converged() ? "yes: every node has every route, in recorded time order" : "NO");
    outcome.cases().entrySet().stream()
        .findFirst()
        .ifPresent(first -> printRoute(first.getKey(), first.getValue().route(), out));
  }

  String disagreement() {
    String found = count(outcome.lost(), "event") + " reached no route";
    if (!outcome.mismatches().isEmpty()) {
      Mismatch<Case> first = outcome.mismatches().get(0);
      found =
          "the route is wrong in %s, such as %s on %s"
              .formatted(
                  count(outcome.mismatches().size(), "twin"),
                  quoted(first.id()),
                  quoted(first.node()));
    }
    return "The swarm did not converge: %s. This is a fault in Tidepool; please report it with the file and --seed %d."
        .formatted(found, seed);
  }

  private static void printRoute(String id, List<Case.Step> route, PrintWriter out) {
    out.printf("%nThe first case, %s, took %s:%n", quoted(id), count(route.size(), "step"));
    for (Case.Step step : route.subList(0, Math.min(route.size(), MAX_STEPS_SHOWN))) {
      out.printf("  %s  %s on %s%n", step.time(), quoted(step.activity()), quoted(step.device()));
    }
    if (route.size() > MAX_STEPS_SHOWN) out.println("  ...");
    out.println("Give --json for every route.");
  }

  private long fired(Fault fault) {
    return outcome.faults().getOrDefault(fault, 0L);
  }
}
