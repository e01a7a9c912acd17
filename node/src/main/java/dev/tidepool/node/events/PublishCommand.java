package dev.tidepool.node.events;

import static dev.tidepool.node.cli.Text.count;
import static dev.tidepool.node.cli.Text.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Lines;
import dev.tidepool.node.cli.Tagging;
import dev.tidepool.node.cli.Terminal;
import dev.tidepool.node.client.NodeClient;
import dev.tidepool.node.client.NodeException;
import dev.tidepool.node.client.NodeOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Publishes one event, or the lines of standard input as they come. */
@Command(
    name = "publish",
    header = "Publishes an event, or JSON Lines from standard input.",
    description =
        "With --tag, each line is a payload. Without, each is {\"tags\":[...],\"payload\":...}, and"
            + " may have an \"idempotencyKey\".%n",
    abbreviateSynopsis = true,
    sortOptions = false,
    footer = {
      "%nExample:",
      "  tidepool publish --id workpiece:7 '{\"type\":\"machined\",\"machine\":\"m1\",\"result\":\"good\"}'"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class PublishCommand implements Callable<Integer> {
  private static final int BATCH_EVENTS = 1_000;
  private static final int BATCH_BYTES = 1 << 20;

  @Spec CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "JSON",
      description = "The payload. Without it, or with -, standard input is read.")
  String payload = "-";

  @Option(
      names = {"-t", "--tag"},
      paramLabel = "TAG",
      description = "A tag. Repeatable.")
  List<String> tags = new ArrayList<>();

  @Option(
      names = "--id",
      paramLabel = "TAG:ID",
      description = "The entity that the event belongs to: gives it both TAG and TAG:ID.")
  @Nullable String entity;

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "An idempotency key, which makes a retry safe. Lines get KEY#0, KEY#1...")
  @Nullable String key;

  @Option(names = "--json", description = "Prints the count and the last event's place as JSON.")
  boolean json;

  @Mixin NodeOptions node;

  private final ArrayNode batch = JsonText.object().arrayNode();
  private long batchBytes;
  private long published;
  private JsonNode last = JsonText.object().nullNode();

  @Override
  public Integer call() throws IOException {
    if (entity != null) tags.addAll(0, Tagging.ofEntity(entity));
    if (payload.equals("-")) {
      publishLines(node.connect());
    } else {
      batch.add(event(payload.getBytes(UTF_8), key));
      send(node.connect());
    }
    ObjectNode result = JsonText.object().put("events", published).set("last", last);
    spec.commandLine()
        .getOut()
        .println(json ? result : "Published " + count(published, "event") + ".");
    return ExitCode.OK;
  }

  private void publishLines(NodeClient client) throws IOException {
    if (Terminal.inputIsTyped()) {
      spec.commandLine()
          .getErr()
          .println("Reading JSON Lines from standard input. Ctrl-D ends them.");
    }
    var lines = new Lines(System.in, Lines.MAX_EVENT_BYTES);
    try {
      try {
        for (byte[] line = lines.next(); line != null; line = lines.next()) {
          add(line, lines.number());
          if (batch.size() == BATCH_EVENTS || batchBytes > BATCH_BYTES || lines.wouldWait())
            send(client);
        }
      } finally {
        send(client);
      }
    } catch (BadInputException | Lines.TooLongException e) {
      throw new BadInputException(
          "%s Published before that: %s.".formatted(e.getMessage(), count(published, "event")), e);
    } catch (NodeException e) {
      throw new NodeException(
          "%s Published before that: at least %s. With --key, it is safe to send all again."
              .formatted(e.getMessage(), count(published, "event")),
          e);
    }
  }

  private void add(byte[] line, long number) throws IOException {
    try {
      batch.add(event(line, key == null ? null : key + "#" + (published + batch.size())));
      batchBytes += line.length;
    } catch (BadInputException e) {
      throw new BadInputException("Line %d: %s".formatted(number, e.getMessage()), e);
    }
  }

  private ObjectNode event(byte[] text, @Nullable String eventKey) throws IOException {
    JsonNode value;
    try {
      value = JsonText.parse(text);
    } catch (JsonProcessingException e) {
      throw new BadInputException(
          "%s is not JSON (%s). Write names and text in double quotes, and the whole in single ones."
              .formatted(quoted(new String(text, UTF_8)), JsonText.problem(e)),
          e);
    }
    if (value.isMissingNode())
      throw new BadInputException("The payload is empty. Write JSON, such as {}.");
    ObjectNode event;
    if (!tags.isEmpty()) {
      event = JsonText.object().set("payload", value);
      tags.forEach(event.putArray("tags")::add);
    } else if (value instanceof ObjectNode whole && whole.has("tags") && whole.has("payload")) {
      event = whole;
    } else {
      throw new BadInputException(
          "The event has no tags. Give --tag or --id, or write {\"tags\":[...],\"payload\":...}.");
    }
    if (eventKey != null && !event.hasNonNull("idempotencyKey"))
      event.put("idempotencyKey", eventKey);
    return event;
  }

  /** Empties the batch first, so that one that failed is not sent again. */
  private void send(NodeClient client) throws IOException {
    if (batch.isEmpty()) return;
    ObjectNode request = JsonText.object();
    request.putArray("data").addAll(batch);
    batch.removeAll();
    batchBytes = 0;
    JsonNode stored = client.post("/events/publish", request).path("data");
    published += stored.size();
    last = stored.path(stored.size() - 1);
  }
}
