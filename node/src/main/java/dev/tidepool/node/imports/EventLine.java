package dev.tidepool.node.imports;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidepool.NewEvent;
import dev.tidepool.Selection;
import dev.tidepool.Tags;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.http.Json;
import dev.tidepool.node.http.routes.PayloadEncoder;
import dev.tidepool.runtime.log.Draft;
import java.io.CharConversionException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line of an import, as both the command and the node read it. */
@SuppressWarnings("ArrayRecordComponent")
record EventLine(
    String type,
    @Nullable Long lamport,
    @Nullable Long timestamp,
    @Nullable String appId,
    @Nullable List<String> tags,
    @Nullable String idempotencyKey,
    byte @Nullable [] payload) {
  /** JavaScript clients count exactly only up to here, which is in the year 2255. */
  private static final long MAX_MICROS = (1L << 53) - 1;

  /**
   * @throws IllegalArgumentException with a sentence that says what is wrong
   */
  static EventLine parse(byte[] json) throws IOException {
    String type = null;
    Long lamport = null;
    Long timestamp = null;
    String appId = null;
    List<String> tags = null;
    String key = null;
    byte[] payload = null;
    try (JsonParser in = Json.MAPPER.createParser(json)) {
      if (in.nextToken() != JsonToken.START_OBJECT) throw notAnObject("something else");
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        in.nextToken();
        switch (name) {
          case "type" -> type = text(in);
          case "lamport" -> lamport = number(in);
          case "timestamp" -> timestamp = number(in);
          case "appId" -> appId = text(in);
          case "tags" -> tags = texts(in);
          case "idempotencyKey" -> key = text(in);
          case "payload" -> payload = cbor(in);
          default -> in.skipChildren();
        }
      }
      if (in.nextToken() != null) throw notAnObject("more than that");
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          "It cannot be read as JSON: %s.".formatted(JsonText.problem(e)), e);
    } catch (CharConversionException e) {
      throw new IllegalArgumentException("It is not UTF-8 text.", e);
    }
    return new EventLine(
        type == null ? "event" : type, lamport, timestamp, appId, tags, key, payload);
  }

  /**
   * @throws IllegalArgumentException with a sentence that says why this is no event
   */
  Draft draft(String defaultAppId) {
    if (!type.equals("event") || tags == null || payload == null) {
      throw new IllegalArgumentException(
          "It is no event. An event has \"tags\" and \"payload\", and no other \"type\" than \"event\".");
    }
    if ("none".equals(appId) && tags.isEmpty() && Long.valueOf(0).equals(lamport)) {
      throw new IllegalArgumentException(
          "It is a value that a query computed, and no stored event. Query with FROM alone.");
    }
    if (timestamp != null && (timestamp < 0 || timestamp > MAX_MICROS)) {
      throw new IllegalArgumentException(
          "Its time is not between the years 1970 and 2255. A timestamp counts microseconds.");
    }
    var event = new NewEvent(Tags.named(tags), payload, idempotencyKey);
    return new Draft(
        appId == null ? defaultAppId : new Selection.FromApp(appId).appId(),
        event.tags().names(),
        idempotencyKey,
        payload,
        timestamp);
  }

  private static byte[] cbor(JsonParser in) throws IOException {
    try (var encoder = new PayloadEncoder()) {
      return encoder.encode(in);
    }
  }

  private static @Nullable String text(JsonParser in) throws IOException {
    if (in.hasToken(JsonToken.VALUE_NULL)) return null;
    if (!in.hasToken(JsonToken.VALUE_STRING)) throw wrongKind(in.currentName(), "text");
    return in.getText();
  }

  private static long number(JsonParser in) throws IOException {
    if (!in.hasToken(JsonToken.VALUE_NUMBER_INT))
      throw wrongKind(in.currentName(), "a whole number");
    return in.getLongValue();
  }

  private static List<String> texts(JsonParser in) throws IOException {
    var texts = new ArrayList<String>();
    if (in.hasToken(JsonToken.START_ARRAY)) {
      while (in.nextToken() == JsonToken.VALUE_STRING) texts.add(in.getText());
      if (in.hasToken(JsonToken.END_ARRAY)) return texts;
    }
    throw wrongKind("tags", "an array of texts");
  }

  private static IllegalArgumentException wrongKind(String field, String kind) {
    return new IllegalArgumentException("\"%s\" must be %s.".formatted(field, kind));
  }

  private static IllegalArgumentException notAnObject(String found) {
    return new IllegalArgumentException(
        "A line must hold one JSON object, and this one holds %s.".formatted(found));
  }
}
