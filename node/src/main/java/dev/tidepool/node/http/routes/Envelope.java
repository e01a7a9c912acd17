package dev.tidepool.node.http.routes;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Json;
import java.io.IOException;
import java.util.Optional;

/** A socket's message, of which only the routing has been read. */
@SuppressWarnings("ArrayRecordComponent")
record Envelope(byte[] text, boolean isCancel, long requestId, String serviceId) {
  /** Reads no further than it must, which is seldom into the payload. Empty if it is no message. */
  static Optional<Envelope> of(byte[] text) {
    String type = "";
    Long id = null;
    String service = null;
    try (JsonParser json = Json.MAPPER.createParser(text)) {
      json.nextToken();
      for (String field; (field = json.nextFieldName()) != null; ) {
        JsonToken value = json.nextToken();
        if (field.equals("type")) type = json.getText();
        if (field.equals("serviceId")) service = json.getText();
        if (field.equals("requestId") && value == JsonToken.VALUE_NUMBER_INT)
          id = json.getLongValue();
        json.skipChildren();
        if (id != null && type.equals("cancel"))
          return Optional.of(new Envelope(text, true, id, ""));
        if (id != null && service != null && type.equals("request")) {
          return Optional.of(new Envelope(text, false, id, service));
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Also checks the rest of the message, so that a broken one has no effect. */
  <T> T payload(Json.Reader<T> reader) throws IOException {
    try (JsonParser json = Json.MAPPER.createParser(text)) {
      json.nextToken();
      T payload = null;
      for (String field; (field = json.nextFieldName()) != null; ) {
        json.nextToken();
        if (field.equals("payload")) payload = reader.read(json);
        else json.skipChildren();
      }
      if (payload == null || json.nextToken() != null) {
        throw ErrorCode.BAD_REQUEST.because("A request is one JSON object with a \"payload\".");
      }
      return payload;
    }
  }
}
