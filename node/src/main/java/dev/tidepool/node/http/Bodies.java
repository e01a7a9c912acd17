package dev.tidepool.node.http;

import com.fasterxml.jackson.core.JsonParser;
import io.javalin.http.Context;
import java.io.CharConversionException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Reads requests and writes answers that fit in memory. */
public final class Bodies {
  /** The most that a body or a socket's message may take. */
  public static final int MAX_BYTES = 32 << 20;

  public static final String JSON = "application/json";
  public static final String NDJSON = "application/x-ndjson";

  private Bodies() {}

  public static byte[] read(Context call, int maxBytes) throws IOException {
    if (call.req().getContentLengthLong() > maxBytes) throw tooLarge(maxBytes);
    byte[] body = call.req().getInputStream().readNBytes(maxBytes + 1);
    if (body.length > maxBytes) throw tooLarge(maxBytes);
    return body;
  }

  public static <T> T readJson(Context call, Json.Reader<T> reader) throws IOException {
    return readJson(call, MAX_BYTES, reader);
  }

  public static <T> T readJson(Context call, int maxBytes, Json.Reader<T> reader)
      throws IOException {
    String type = call.contentType();
    if (type != null && !withoutParameters(type).equals(JSON)) {
      throw ErrorCode.UNSUPPORTED_MEDIA_TYPE.because(
          "The body must be JSON. Send the header \"Content-Type: application/json\".");
    }
    try (JsonParser json = Json.MAPPER.createParser(read(call, maxBytes))) {
      json.nextToken();
      T value = reader.read(json);
      if (json.nextToken() != null) {
        throw ErrorCode.BAD_REQUEST.because("The body goes on after its end. Send one JSON value.");
      }
      return value;
    } catch (CharConversionException e) {
      throw ErrorCode.BAD_REQUEST.because("The body is not text. Send JSON in UTF-8.");
    }
  }

  /** Refuses a caller who cannot take the answer. It comes before anything that has an effect. */
  public static void checkAccepts(Context call, String type) {
    String accepted = call.header("Accept");
    if (accepted == null || accepted.isBlank()) return;
    // "curl --json" asks for plain JSON, and takes lines of it just as well.
    if (Stream.of(accepted.split(","))
        .map(Bodies::withoutParameters)
        .noneMatch(List.of(type, JSON, "application/*", "*/*")::contains)) {
      throw ErrorCode.NOT_ACCEPTABLE.because(
          "The answer is %s. Name that in the Accept header, or leave it out.".formatted(type));
    }
  }

  /** Answers with a {@link Json.Writer}, or anything that Jackson can encode. */
  public static void answer(Context call, Object value) {
    call.contentType(JSON).result(Json.bytes(value));
  }

  public static ApiException tooLarge(int maxBytes) {
    return ErrorCode.PAYLOAD_TOO_LARGE.because(
        "The request is over the limit of %d bytes. Split it.".formatted(maxBytes));
  }

  private static String withoutParameters(String mediaType) {
    return mediaType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
  }
}
