package dev.tidepool.node.http.routes;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidepool.Metadata;
import dev.tidepool.NewEvent;
import dev.tidepool.Pond;
import dev.tidepool.Tags;
import dev.tidepool.node.http.ApiException;
import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Json;
import dev.tidepool.runtime.aql.ItemJson;
import dev.tidepool.runtime.aql.value.JsonBytes;
import dev.tidepool.runtime.log.Draft;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code publish}. No tree is built in either direction. */
final class Publications {
  private static final String SHAPE =
      "A publish request has the form {\"data\":[{\"tags\":[\"a\"],\"payload\":...}]}.";

  private static final int RECEIPT_BYTES_PER_EVENT = 150;

  private Publications() {}

  static List<Draft> read(JsonParser json, String appId) throws IOException {
    Json.expect(json, JsonToken.START_OBJECT, SHAPE);
    List<Draft> drafts = null;
    for (String field; (field = json.nextFieldName()) != null; ) {
      json.nextToken();
      if (field.equals("data")) drafts = readEntries(json, appId);
      else json.skipChildren();
    }
    if (drafts == null) throw ErrorCode.BAD_REQUEST.because(SHAPE);
    return drafts;
  }

  static ByteBuffer receipt(List<Metadata> stored) {
    var json = new JsonBytes(RECEIPT_BYTES_PER_EVENT * (stored.size() + 1));
    json.writeStartObject();
    json.writeFieldName("data");
    json.writeStartArray();
    for (Metadata event : stored) {
      json.writeStartObject();
      ItemJson.writePlace(event, json);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
    return json.view();
  }

  private static List<Draft> readEntries(JsonParser json, String appId) throws IOException {
    Json.expect(json, JsonToken.START_ARRAY, SHAPE);
    var drafts = new ArrayList<Draft>();
    try (var encoder = new PayloadEncoder()) {
      while (json.nextToken() != JsonToken.END_ARRAY && drafts.size() < Pond.MAX_BATCH_EVENTS) {
        drafts.add(readEntry(json, appId, encoder));
      }
    } catch (IllegalArgumentException e) {
      throw ErrorCode.BAD_REQUEST.because(
          "In data[%d]: %s".formatted(drafts.size(), e.getMessage()));
    } catch (ApiException e) {
      throw e.code().because("In data[%d]: %s".formatted(drafts.size(), e.getMessage()));
    }
    if (!json.hasToken(JsonToken.END_ARRAY)) {
      throw ErrorCode.PAYLOAD_TOO_LARGE.because(
          "The batch is over the limit of %d events. Split it.".formatted(Pond.MAX_BATCH_EVENTS));
    }
    return drafts;
  }

  private static Draft readEntry(JsonParser json, String appId, PayloadEncoder encoder)
      throws IOException {
    Json.expect(json, JsonToken.START_OBJECT, SHAPE);
    Tags<Object> tags = null;
    byte[] payload = null;
    String key = null;
    for (String field; (field = json.nextFieldName()) != null; ) {
      json.nextToken();
      switch (field) {
        case "tags" -> tags = readTags(json);
        case "payload" -> payload = encoder.encode(json);
        case "idempotencyKey" -> key = readKey(json);
        default -> json.skipChildren();
      }
    }
    if (tags == null || payload == null) {
      throw ErrorCode.BAD_REQUEST.because("An entry needs \"tags\" and \"payload\".");
    }
    var checked = new NewEvent(tags, payload, key);
    try {
      return new Draft(appId, tags.names(), checked.idempotencyKey(), payload);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.PAYLOAD_TOO_LARGE.because(String.valueOf(e.getMessage()));
    }
  }

  private static Tags<Object> readTags(JsonParser json) throws IOException {
    String shape = "\"tags\" must be an array of strings.";
    Json.expect(json, JsonToken.START_ARRAY, shape);
    var names = new ArrayList<String>();
    while (json.nextToken() == JsonToken.VALUE_STRING) names.add(json.getText());
    Json.expect(json, JsonToken.END_ARRAY, shape);
    return Tags.named(names);
  }

  private static @Nullable String readKey(JsonParser json) throws IOException {
    if (json.hasToken(JsonToken.VALUE_NULL)) return null;
    Json.expect(json, JsonToken.VALUE_STRING, "\"idempotencyKey\" must be a string.");
    return json.getText();
  }
}
