package dev.tidepool.runtime.aql;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tidepool.AqlException;
import dev.tidepool.Metadata;
import dev.tidepool.Selection;
import dev.tidepool.Tags;
import dev.tidepool.runtime.aql.syntax.Literals;
import dev.tidepool.runtime.aql.syntax.Pragma;
import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.util.ArrayList;
import java.util.Random;

/** The log of {@code PRAGMA events}: an event for each line, in memory. */
final class PrivateLog {
  private static final String DEFAULT_APP = "com.actyx.test";
  private static final ObjectReader LINES =
      new JsonMapper().reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private PrivateLog() {}

  static EventLog of(Pragma pragma, Clock clock) {
    // A fixed seed, so that the same text always gives the same stream id.
    EventLog log = EventLog.open(new MemoryBlockStore(), new Random(0));
    var events = new ArrayList<StoredEvent>();
    for (String line : pragma.text().split("\r\n|[\r\n]", -1)) {
      try {
        events.add(event(LINES.readTree(line), log.nodeId() + "-0", events.size(), clock));
      } catch (JsonProcessingException e) {
        throw refusal(pragma.line() + events.size(), e.getOriginalMessage());
      } catch (IllegalArgumentException e) {
        throw refusal(pragma.line() + events.size(), String.valueOf(e.getMessage()));
      }
    }
    new LogWriter(log, clock, Runnable::run).receive(events).join();
    return log;
  }

  private static StoredEvent event(JsonNode line, String stream, long offset, Clock clock) {
    require(line.has("payload"), "It has no payload.");
    JsonNode tags = line.path("tags");
    require(
        !line.hasNonNull("tags")
            || (tags.isArray() && tags.valueStream().allMatch(JsonNode::isTextual)),
        "Its tags are not an array of strings.");
    JsonNode appId = line.path("appId");
    require(!line.hasNonNull("appId") || appId.isTextual(), "Its appId is not a string.");
    var meta =
        new Metadata(
            offset + 1,
            stream,
            offset,
            timestampOf(line, clock),
            appId.isTextual() ? new Selection.FromApp(appId.asText()).appId() : DEFAULT_APP,
            Tags.named(tags.valueStream().map(JsonNode::asText).toList()).names(),
            null);
    return new StoredEvent(meta, Payloads.encode(line.path("payload")), true);
  }

  private static long timestampOf(JsonNode line, Clock clock) {
    if (!line.hasNonNull("timestamp")) {
      return Literals.micros(line.path("time").asText()).orElseGet(clock::wallMicros);
    }
    JsonNode timestamp = line.path("timestamp");
    require(
        timestamp.isIntegralNumber() && timestamp.canConvertToLong(),
        "Its timestamp is not a whole number of microseconds.");
    return timestamp.asLong();
  }

  private static void require(boolean holds, String problem) {
    if (!holds) throw new IllegalArgumentException(problem);
  }

  private static AqlException refusal(int line, String problem) {
    return new AqlException.Syntax(
        line, 1, "expected an event as one JSON object in PRAGMA events. " + problem);
  }
}
