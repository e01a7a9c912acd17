package dev.tidepool.runtime.aql;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.aql.value.JsonBytes;
import dev.tidepool.runtime.aql.value.Origin;
import java.io.IOException;

/** Items as the HTTP API spells them. */
public final class ItemJson {
  private static final JsonBytes.Name TYPE = new JsonBytes.Name("type");
  private static final JsonBytes.Name LAMPORT = new JsonBytes.Name("lamport");
  private static final JsonBytes.Name STREAM = new JsonBytes.Name("stream");
  private static final JsonBytes.Name OFFSET = new JsonBytes.Name("offset");
  private static final JsonBytes.Name TIMESTAMP = new JsonBytes.Name("timestamp");
  private static final JsonBytes.Name APP_ID = new JsonBytes.Name("appId");
  private static final JsonBytes.Name TAGS = new JsonBytes.Name("tags");
  private static final JsonBytes.Name PAYLOAD = new JsonBytes.Name("payload");

  private ItemJson() {}

  /** The fields that say where and when an event was stored. */
  public static void writePlace(Metadata event, JsonBytes json) {
    writeKey(event, json);
    json.writeFieldName(TIMESTAMP);
    json.writeNumber(event.timestampMicros());
  }

  static void write(Item.Result result, JsonBytes json) throws IOException {
    start(result.retracted() ? "antiEvent" : "event", json);
    Metadata event = result.event().orElse(Origin.PLACEHOLDER);
    writePlace(event, json);
    json.writeFieldName(APP_ID);
    json.writeString(event.appId());
    json.writeFieldName(TAGS);
    json.writeStartArray();
    for (String tag : event.tags()) json.writeString(tag);
    json.writeEndArray();
    if (event.idempotencyKey() != null) writeField("idempotencyKey", event.idempotencyKey(), json);
    if (result.origin() instanceof Origin.Range range) {
      writeKeyField("fromKey", range.first(), json);
      writeKeyField("toKey", range.last(), json);
      writeField("fromTime", range.fromTime(), json);
      writeField("toTime", range.toTime(), json);
    }
    json.writeFieldName(PAYLOAD);
    result.value().writeTo(json);
    if (result.caughtUp() != null) {
      json.writeFieldName("caughtUp");
      json.writeBoolean(result.caughtUp());
    }
    json.writeEndObject();
  }

  static void write(Item.Offsets item, JsonBytes json) {
    start("offsets", json);
    json.writeFieldName("offsets");
    json.writeStartObject();
    item.offsets().highest().forEach((stream, offset) -> writeField(stream, offset, json));
    json.writeEndObject();
    json.writeEndObject();
  }

  static void write(Item.Diagnostic diagnostic, JsonBytes json) {
    start("diagnostic", json);
    writeField("severity", diagnostic.isError() ? "error" : "warning", json);
    writeField("message", diagnostic.message(), json);
    json.writeEndObject();
  }

  static void write(Item.TimeTravel travel, JsonBytes json) {
    start("timeTravel", json);
    writeKeyField("newStart", travel.newStart(), json);
    json.writeEndObject();
  }

  private static void start(String type, JsonBytes json) {
    json.writeStartObject();
    json.writeFieldName(TYPE);
    json.writeString(type);
  }

  private static void writeField(String name, String text, JsonBytes json) {
    json.writeFieldName(name);
    json.writeString(text);
  }

  private static void writeField(String name, long number, JsonBytes json) {
    json.writeFieldName(name);
    json.writeNumber(number);
  }

  private static void writeKeyField(String name, Metadata event, JsonBytes json) {
    json.writeFieldName(name);
    json.writeStartObject();
    writeKey(event, json);
    json.writeEndObject();
  }

  private static void writeKey(Metadata event, JsonBytes json) {
    json.writeFieldName(LAMPORT);
    json.writeNumber(event.lamport());
    json.writeFieldName(STREAM);
    json.writeRecurringString(event.stream());
    json.writeFieldName(OFFSET);
    json.writeNumber(event.offset());
  }
}
