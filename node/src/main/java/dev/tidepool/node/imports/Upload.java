package dev.tidepool.node.imports;

import static dev.tidepool.node.cli.Text.count;
import static dev.tidepool.node.cli.Text.quoted;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Progress;
import dev.tidepool.node.client.NodeClient;
import dev.tidepool.node.client.NodeException;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Sends a spool to a node, from where an earlier attempt stopped. */
final class Upload {
  private static final int ENTITIES_PER_CHECK = 20_000;
  private static final int BYTES_PER_CHECK = 4 << 20;

  private final NodeClient client;
  private final Spool spool;
  private final String path;
  private final Progress progress;
  private final long alreadyThere;

  Upload(NodeClient client, Spool spool, Progress progress) throws IOException {
    this.client = client;
    this.spool = spool;
    this.progress = progress;
    path = "/imports/" + spool.finish();
    alreadyThere = client.get(path).path("rows").asLong();
  }

  long alreadyThere() {
    return alreadyThere;
  }

  /** Refuses a file that has grown at either end since it was imported, or that came from here. */
  void checkNotHeld() throws IOException {
    if (alreadyThere > 0
        || client.postLines(path + "/held", spool.ends()).path("held").asLong() == 0) return;
    throw new BadInputException(
        "Nothing was written, because the node already has this file's first or last event, and would hold it twice."
            + " Import only the new rows, or give --force to import them all.");
  }

  /** Refuses events that would follow newer ones of the same entity. */
  void checkHistory() throws IOException {
    ObjectNode earliest = JsonText.object();
    long bytes = 0;
    for (Spool.Batch batch : remaining()) {
      for (var entity : JsonText.parse(spool.read(batch.earliestByEntity())).properties()) {
        JsonNode known = earliest.get(entity.getKey());
        if (known == null) bytes += entity.getKey().length();
        if (known == null || entity.getValue().asLong() < known.asLong()) {
          earliest.set(entity.getKey(), entity.getValue());
        }
        if (earliest.size() == ENTITIES_PER_CHECK || bytes > BYTES_PER_CHECK) {
          check(earliest);
          bytes = 0;
        }
      }
      progress.show(
          "Events compared with the node's", batch.firstRow() + batch.rows(), spool.rows());
    }
    if (!earliest.isEmpty()) check(earliest);
  }

  /** Returns how many events were stored. */
  long send() throws IOException {
    long stored = 0;
    for (Spool.Batch batch : remaining()) {
      try {
        stored +=
            client
                .postLines(path + "?from=" + batch.firstRow(), spool.read(batch.lines()))
                .path("stored")
                .asLong();
      } catch (NodeException e) {
        throw new NodeException(
            "%s The import stopped after about %s. Run the same command again, and it goes on from there."
                .formatted(e.getMessage(), count(batch.firstRow(), "event")),
            e);
      }
      progress.show("Events imported", batch.firstRow() + batch.rows(), spool.rows());
    }
    return stored;
  }

  private List<Spool.Batch> remaining() {
    return spool.batches().stream()
        .filter(batch -> batch.firstRow() + batch.rows() > alreadyThere)
        .toList();
  }

  private void check(ObjectNode earliest) throws IOException {
    JsonNode newer =
        client.post(path + "/check", JsonText.object().set("entities", earliest)).path("newer");
    if (!newer.isEmpty()) {
      var list = new StringBuilder();
      for (var entity : newer.properties()) {
        list.append(
            "\n  %s has an event of %s, and the file has one of %s."
                .formatted(
                    quoted(entity.getKey()),
                    instant(entity.getValue()),
                    instant(earliest.path(entity.getKey()))));
      }
      throw new BadInputException(
          (alreadyThere == 0
                  ? "Nothing was written, because the node has newer events of entities in this file, and twins would fold"
                      + " the imported history after them. Import into a new swarm, or give --force if that order is fine."
                  : "An earlier run imported %s. The node has since got newer events of entities in the rest, and twins would fold the rest after them. Give --force to finish in that order."
                      .formatted(count(alreadyThere, "event")))
              + list);
    }
    earliest.removeAll();
  }

  private static Instant instant(JsonNode micros) {
    return Instant.EPOCH.plus(micros.asLong(), ChronoUnit.MICROS);
  }
}
