package dev.tidepool.runtime.aql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import dev.tidepool.runtime.bytes.Cbor;
import dev.tidepool.runtime.codec.Payloads;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds entries in CBOR (RFC 8949) by skipping the others, which is several times as fast as a
 * parser's tokens. Jackson decodes the rarer kinds of scalar.
 */
final class CborReader {
  private static final int UNSIGNED = 0;
  private static final int NEGATIVE = 1;

  private static final int FALSE = 0xf4;
  private static final int TRUE = 0xf5;
  private static final int NULL = 0xf6;
  private static final int DOUBLE = 0xfb;

  private static final int MAX_DEPTH = StreamWriteConstraints.DEFAULT_MAX_DEPTH;

  private final byte[] bytes;
  private int position;

  CborReader(byte[] bytes) {
    this.bytes = bytes;
  }

  boolean isAtArray() {
    return peek() >> 5 == Cbor.ARRAY;
  }

  boolean isAtContainer() {
    return isAtArray() || peek() >> 5 == Cbor.MAP;
  }

  @Nullable Value field(Key key) {
    for (long left = readHead(); hasMore(left); left--) {
      if (readsAs(key)) return read();
      skip();
    }
    return null;
  }

  @Nullable Value element(long index) {
    long at = 0;
    for (long left = readHead(); hasMore(left); left--) {
      if (at++ == index) return read();
      skip();
    }
    return null;
  }

  List<Value> elements() {
    var elements = new ArrayList<Value>();
    for (long left = readHead(); hasMore(left); left--) elements.add(read());
    return elements;
  }

  Value read() {
    int start = position;
    int first = peek();
    long argument = readHead();
    if (first >> 5 == UNSIGNED) return new Value.Natural(argument);
    if (first >> 5 == NEGATIVE && argument >= 0) {
      return new Value.Exact(BigDecimal.valueOf(~argument), true);
    }
    if (first >> 5 == Cbor.TEXT && argument != Cbor.OPEN) {
      return new Value.Text(new String(bytes, pass(argument), (int) argument, UTF_8));
    }
    if (first == DOUBLE) return new Value.Real(Double.longBitsToDouble(argument));
    if (first == FALSE || first == TRUE) return Value.of(first == TRUE);
    if (first == NULL) return Value.Null.INSTANCE;

    position = start;
    boolean isContainer = isAtContainer();
    skip();
    // A copy, so that a small part does not keep a large payload in memory.
    if (isContainer) return new Encoded(Arrays.copyOfRange(bytes, start, position));
    try (JsonParser in = Payloads.CBOR.createParser(bytes, start, position - start)) {
      in.nextToken();
      return scalar(in);
    } catch (IOException e) {
      throw damaged();
    }
  }

  void copyTo(ValueWriter out, int depth) throws IOException {
    if (depth > MAX_DEPTH) throw damaged();
    if (isAtPlainText()) {
      out.writeString(bytes, pass(readHead()), position);
    } else if (isAtArray()) {
      out.writeStartArray();
      for (long left = readHead(); hasMore(left); left--) copyTo(out, depth + 1);
      out.writeEndArray();
    } else if (isAtContainer()) {
      copyFieldsTo(out, depth);
    } else {
      read().writeTo(out);
    }
  }

  private void copyFieldsTo(ValueWriter out, int depth) throws IOException {
    out.writeStartObject();
    for (long left = readHead(); hasMore(left); left--) {
      if (isAtPlainText()) out.writeFieldName(bytes, pass(readHead()), position);
      else out.writeFieldName(Interpolation.textOf(read()));
      copyTo(out, depth + 1);
    }
    out.writeEndObject();
  }

  private boolean isAtPlainText() {
    int first = peek();
    return first >> 5 == Cbor.TEXT && (first & 31) != 31;
  }

  private static Value scalar(JsonParser in) throws IOException {
    return switch (in.currentToken()) {
      case VALUE_STRING -> new Value.Text(in.getText());
      case VALUE_EMBEDDED_OBJECT -> new Value.Bytes(ByteBuffer.wrap(in.getBinaryValue()));
      case VALUE_NUMBER_INT -> integer(in.getBigIntegerValue());
      case VALUE_NUMBER_FLOAT ->
          in.getNumberValue() instanceof BigDecimal decimal
              ? new Value.Exact(decimal, false)
              // By its digits, so that the 32-bit 0.1 equals the literal 0.1.
              : new Value.Real(Double.parseDouble(in.getNumberValue().toString()));
      case VALUE_NULL -> Value.Null.INSTANCE;
      default -> throw damaged();
    };
  }

  private static Value integer(BigInteger number) {
    return number.signum() >= 0 && number.bitLength() <= Long.SIZE
        ? new Value.Natural(number.longValue())
        : new Value.Exact(new BigDecimal(number), true);
  }

  private boolean readsAs(Key key) {
    if (!isAtPlainText()) return read().equals(key.value());
    int start = pass(readHead());
    return key.isSpelledBy(bytes, start, position);
  }

  private void skip() {
    moveTo(Cbor.endOf(bytes, position));
  }

  private void moveTo(int next) {
    if (next == Cbor.BROKEN) throw damaged();
    position = next;
  }

  /** Counting down from {@link Cbor#OPEN} stays negative, and then the break decides. */
  private boolean hasMore(long left) {
    if (left >= 0) return left > 0;
    if ((byte) peek() != Cbor.BREAK) return true;
    position++;
    return false;
  }

  /** The number that an item's first bytes hold: its value, length or count. */
  private long readHead() {
    int start = position;
    moveTo(Cbor.endOfHead(bytes, start));
    return Cbor.argument(bytes, start, position);
  }

  private int peek() {
    if (position >= bytes.length) throw damaged();
    return Byte.toUnsignedInt(bytes[position]);
  }

  /** Returns where the passed bytes begin. */
  private int pass(long length) {
    if (length < 0 || length > bytes.length - position) throw damaged();
    position += (int) length;
    return position - (int) length;
  }

  private static EvaluationException damaged() {
    return new EvaluationException("The payload is not a JSON-like value.");
  }
}
