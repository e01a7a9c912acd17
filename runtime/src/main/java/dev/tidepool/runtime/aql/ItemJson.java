package dev.tidepool.runtime.aql;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tidepool.Metadata;
import dev.tidepool.runtime.aql.value.Origin;
import java.io.IOException;
import java.util.Map;

/** Items as the HTTP API spells them. */
final class ItemJson {
  // The names that every event has are encoded once.
  private static final SerializableString TYPE = new SerializedString("type");
  private static final SerializableString LAMPORT = new SerializedString("lamport");
  private static final SerializableString STREAM = new SerializedString("stream");
  private static final SerializableString OFFSET = new SerializedString("offset");
  private static final SerializableString TIMESTAMP = new SerializedString("timestamp");
  private static final SerializableString APP_ID = new SerializedString("appId");
  private static final SerializableString TAGS = new SerializedString("tags");
  private static final SerializableString PAYLOAD = new SerializedString("payload");

  private ItemJson() {}

  static void write(Item.Result result, JsonGenerator json) throws IOException {
    start(result.retracted() ? "antiEvent" : "event", json);
    Metadata event = result.event().orElse(Origin.PLACEHOLDER);
    writeKey(event, json);
    json.writeFieldName(TIMESTAMP);
    json.writeNumber(event.timestampMicros());
    json.writeFieldName(APP_ID);
    json.writeString(event.appId());
    json.writeFieldName(TAGS);
    json.writeStartArray();
    for (String tag : event.tags()) json.writeString(tag);
    json.writeEndArray();
    if (event.idempotencyKey() != null)
      json.writeStringField("idempotencyKey", event.idempotencyKey());
    if (result.origin() instanceof Origin.Range range) {
      writeKeyField("fromKey", range.first(), json);
      writeKeyField("toKey", range.last(), json);
      json.writeNumberField("fromTime", range.fromTime());
      json.writeNumberField("toTime", range.toTime());
    }
    json.writeFieldName(PAYLOAD);
    result.value().writeTo(json);
    if (result.caughtUp() != null) json.writeBooleanField("caughtUp", result.caughtUp());
    json.writeEndObject();
  }

  static void write(Item.Offsets item, JsonGenerator json) throws IOException {
    start("offsets", json);
    json.writeObjectFieldStart("offsets");
    for (Map.Entry<String, Long> stream : item.offsets().highest().entrySet()) {
      json.writeNumberField(stream.getKey(), stream.getValue());
    }
    json.writeEndObject();
    json.writeEndObject();
  }

  static void write(Item.Diagnostic diagnostic, JsonGenerator json) throws IOException {
    start("diagnostic", json);
    json.writeStringField("severity", diagnostic.isError() ? "error" : "warning");
    json.writeStringField("message", diagnostic.message());
    json.writeEndObject();
  }

  static void write(Item.TimeTravel travel, JsonGenerator json) throws IOException {
    start("timeTravel", json);
    writeKeyField("newStart", travel.newStart(), json);
    json.writeEndObject();
  }

  private static void start(String type, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeFieldName(TYPE);
    json.writeString(type);
  }

  private static void writeKeyField(String name, Metadata event, JsonGenerator json)
      throws IOException {
    json.writeObjectFieldStart(name);
    writeKey(event, json);
    json.writeEndObject();
  }

  private static void writeKey(Metadata event, JsonGenerator json) throws IOException {
    json.writeFieldName(LAMPORT);
    json.writeNumber(event.lamport());
    json.writeFieldName(STREAM);
    json.writeString(event.stream());
    json.writeFieldName(OFFSET);
    json.writeNumber(event.offset());
  }
}
