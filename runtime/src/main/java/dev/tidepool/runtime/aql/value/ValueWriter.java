package dev.tidepool.runtime.aql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Takes a JSON-like value, a token at a time. Text may come as the UTF-8 that a payload holds. */
public interface ValueWriter {
  void writeNull() throws IOException;

  void writeBoolean(boolean truth) throws IOException;

  void writeNumber(long number) throws IOException;

  void writeNumber(double number) throws IOException;

  void writeNumber(BigInteger number) throws IOException;

  void writeNumber(BigDecimal number) throws IOException;

  void writeString(String text) throws IOException;

  default void writeString(byte[] utf8, int from, int to) throws IOException {
    writeString(new String(utf8, from, to - from, UTF_8));
  }

  void writeFieldName(String name) throws IOException;

  default void writeFieldName(byte[] utf8, int from, int to) throws IOException {
    writeFieldName(new String(utf8, from, to - from, UTF_8));
  }

  void writeStartArray() throws IOException;

  void writeEndArray() throws IOException;

  void writeStartObject() throws IOException;

  void writeEndObject() throws IOException;
}
