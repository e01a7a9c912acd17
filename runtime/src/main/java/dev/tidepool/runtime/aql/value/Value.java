package dev.tidepool.runtime.aql.value;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An immutable AQL value. */
public sealed interface Value
    permits Value.Null,
        Value.Bool,
        Value.Numeric,
        Value.Text,
        Value.Time,
        Value.Bytes,
        Value.Array,
        Value.Fields,
        Encoded {

  /** What any value weighs at least. */
  int BASE_WEIGHT = 32;

  /** Its kind, for messages: "a number". */
  String kind();

  void writeTo(ValueWriter out) throws IOException;

  /** About how many bytes it would take if none of its parts were shared. */
  default long weight() {
    return BASE_WEIGHT;
  }

  /** How many arrays and objects the query has built around its innermost part. */
  default int depth() {
    return 0;
  }

  /** The entry of an array or object, or null if there is none. */
  default @Nullable Value get(Key key) {
    throw key.doesNotFit(this);
  }

  default List<Value> elements() {
    throw new EvaluationException("Only an array can be spread, and this is " + kind() + ".");
  }

  default boolean isTrue() {
    throw new EvaluationException("Expected TRUE or FALSE, but got " + kind() + ".");
  }

  static Value of(boolean truth) {
    return truth ? Bool.TRUE : Bool.FALSE;
  }

  record Null() implements Value {
    public static final Null INSTANCE = new Null();

    @Override
    public String kind() {
      return "NULL";
    }

    @Override
    public void writeTo(ValueWriter out) throws IOException {
      out.writeNull();
    }
  }

  record Bool(boolean isTrue) implements Value {
    public static final Bool TRUE = new Bool(true);
    public static final Bool FALSE = new Bool(false);

    @Override
    public String kind() {
      return "a boolean";
    }

    @Override
    public void writeTo(ValueWriter out) throws IOException {
      out.writeBoolean(isTrue);
    }
  }

  sealed interface Numeric extends Value {
    double asDouble();

    @Override
    default String kind() {
      return "a number";
    }
  }

  /** From 0 to 2^64 - 1. */
  record Natural(long unsigned) implements Numeric {
    @Override
    public double asDouble() {
      // The lowest bit is kept in the halved number, so that it still rounds the right way.
      return unsigned >= 0 ? (double) unsigned : 2.0 * (double) (unsigned >>> 1 | (unsigned & 1));
    }

    @Override
    public void writeTo(ValueWriter out) throws IOException {
      if (unsigned >= 0) out.writeNumber(unsigned);
      else out.writeNumber(new BigInteger(toString()));
    }

    @Override
    public String toString() {
      return Long.toUnsignedString(unsigned);
    }
  }

  record Real(double asDouble) implements Numeric {
    @Override
    public void writeTo(ValueWriter out) throws IOException {
      out.writeNumber(asDouble);
    }
  }

  /**
   * A payload's negative, huge or very precise number. It counts as a float, but passes as it is.
   */
  record Exact(BigDecimal number, boolean isInteger) implements Numeric {
    @Override
    public double asDouble() {
      return number.doubleValue();
    }

    @Override
    public long weight() {
      return 2L * BASE_WEIGHT + number.precision();
    }

    @Override
    public void writeTo(ValueWriter out) throws IOException {
      if (!isInteger) out.writeNumber(number);
      else if (number.unscaledValue().bitLength() < Long.SIZE) out.writeNumber(number.longValue());
      else out.writeNumber(number.unscaledValue());
    }
  }

  record Text(String string) implements Value {
    @Override
    public String kind() {
      return "a string";
    }

    @Override
    public long weight() {
      return 2L * (BASE_WEIGHT + string.length());
    }

    @Override
    public void writeTo(ValueWriter out) throws IOException {
      out.writeString(string);
    }
  }

  record Time(long micros) implements Value {
    @Override
    public String kind() {
      return "a timestamp";
    }

    /** As seconds. */
    @Override
    public void writeTo(ValueWriter out) throws IOException {
      out.writeNumber(BigDecimal.valueOf(micros, 6));
    }
  }

  record Bytes(ByteBuffer bytes) implements Value {
    @Override
    public String kind() {
      return "bytes";
    }

    @Override
    public long weight() {
      return 3L * BASE_WEIGHT + bytes.limit();
    }

    @Override
    public void writeTo(ValueWriter out) throws IOException {
      out.writeStartArray();
      for (int i = 0; i < bytes.limit(); i++) out.writeNumber(Byte.toUnsignedInt(bytes.get(i)));
      out.writeEndArray();
    }
  }

  record Array(List<Value> elements, long weight, int depth) implements Value {
    public static Array of(List<Value> elements) {
      return new Array(elements, weightOf(elements), depthAround(elements));
    }

    @Override
    public String kind() {
      return "an array";
    }

    @Override
    public @Nullable Value get(Key key) {
      if (!(key.value() instanceof Natural index)) throw key.doesNotFit(this);
      boolean within = Long.compareUnsigned(index.unsigned, elements.size()) < 0;
      return within ? elements.get((int) index.unsigned) : null;
    }

    @Override
    public void writeTo(ValueWriter out) throws IOException {
      out.writeStartArray();
      for (Value element : elements) element.writeTo(out);
      out.writeEndArray();
    }
  }

  /** An object. Its keys are strings and naturals. */
  record Fields(Map<Value, Value> entries, long weight, int depth) implements Value {
    public static Fields of(Map<Value, Value> entries) {
      long weight = weightOf(entries.keySet()) + weightOf(entries.values());
      return new Fields(entries, weight, depthAround(entries.values()));
    }

    @Override
    public String kind() {
      return "an object";
    }

    @Override
    public @Nullable Value get(Key key) {
      return entries.get(key.value());
    }

    @Override
    public void writeTo(ValueWriter out) throws IOException {
      out.writeStartObject();
      for (Map.Entry<Value, Value> entry : entries.entrySet()) {
        out.writeFieldName(Interpolation.textOf(entry.getKey()));
        entry.getValue().writeTo(out);
      }
      out.writeEndObject();
    }
  }

  private static long weightOf(Collection<Value> parts) {
    long weight = 2L * BASE_WEIGHT;
    for (Value part : parts) weight += part.weight();
    return weight;
  }

  private static int depthAround(Collection<Value> parts) {
    int depth = 0;
    for (Value part : parts) depth = Math.max(depth, part.depth());
    return depth + 1;
  }
}
