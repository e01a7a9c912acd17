package dev.tidepool.node.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The API's JSON: unknown fields are ignored, wrong types are refused, and nesting is bounded. */
public final class Json {
  public static final int MAX_NESTING = 256;
  private static final int MAX_DIGITS = 1000;
  private static final int MAX_NAME_LENGTH = 50_000;

  public static final ObjectMapper MAPPER =
      JsonMapper.builder(
              new JsonFactoryBuilder()
                  .rootValueSeparator("")
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_NESTING)
                          .maxNumberLength(MAX_DIGITS)
                          .maxNameLength(MAX_NAME_LENGTH)
                          .maxStringLength(Bodies.MAX_BYTES)
                          .build())
                  .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                  .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                  .build())
          .disable(
              DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
              DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .withCoercionConfig(
              LogicalType.Textual,
              text ->
                  text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
          .build();

  /** Reads the value at whose first token the parser stands. */
  public interface Reader<T> {
    T read(JsonParser json) throws IOException;
  }

  /** Writes one value. */
  public interface Writer {
    void writeTo(JsonGenerator json) throws IOException;
  }

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static ObjectNode diagnostic(String severity, Exception cause) {
    return object()
        .put("type", "diagnostic")
        .put("severity", severity)
        .put("message", cause.getMessage());
  }

  /** Reads an object into a record. */
  public static <T> Reader<T> as(Class<T> type) {
    return json -> {
      expect(json, JsonToken.START_OBJECT, "The request must be a JSON object.");
      return MAPPER.readValue(json, type);
    };
  }

  public static void expect(JsonParser json, JsonToken token, String otherwise) {
    if (!json.hasToken(token)) throw ErrorCode.BAD_REQUEST.because(otherwise);
  }

  /** Encodes a {@link Writer}, or anything that Jackson can. */
  public static byte[] bytes(Object value) {
    var bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = MAPPER.createGenerator(bytes)) {
      if (value instanceof Writer writer) writer.writeTo(json);
      else json.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static ApiException overLimit() {
    return ErrorCode.BAD_REQUEST.because(
        "The JSON passes a limit: %d levels of nesting, %d digits in a number or %d characters in a field's name. Simplify it."
            .formatted(MAX_NESTING, MAX_DIGITS, MAX_NAME_LENGTH));
  }

  static ApiException malformed(JsonProcessingException failure) {
    if (failure instanceof JsonMappingException wrong && !wrong.getPath().isEmpty()) {
      if (wrong.getCause() instanceof JsonProcessingException cause)
        return ApiException.from(cause);
      return ErrorCode.BAD_REQUEST.because(
          "The field \"%s\" has the wrong type. See /api/v2/openapi.yaml."
              .formatted(wrong.getPath().get(0).getFieldName()));
    }
    // Jackson's own message quotes the text, which may be a secret.
    JsonLocation at = requireNonNullElse(failure.getLocation(), JsonLocation.NA);
    return ErrorCode.BAD_REQUEST.because(
        "The request is not valid JSON. Look at line %d, column %d."
            .formatted(at.getLineNr(), at.getColumnNr()));
  }
}
