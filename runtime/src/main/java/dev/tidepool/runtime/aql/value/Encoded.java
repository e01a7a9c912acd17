package dev.tidepool.runtime.aql.value;

import com.fasterxml.jackson.core.JsonParser;
import dev.tidepool.runtime.codec.Payloads;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An array or object of a payload, left as CBOR. Only the entries that are asked for are decoded.
 */
public final class Encoded implements Value {
  private final byte[] cbor;

  Encoded(byte[] cbor) {
    this.cbor = cbor;
  }

  /** The value of a whole payload. */
  public static Value read(byte[] cbor) {
    var reader = new CborReader(cbor);
    return reader.isAtContainer() ? new Encoded(cbor) : reader.read();
  }

  @Override
  public String kind() {
    return isArray() ? "an array" : "an object";
  }

  boolean isArray() {
    return new CborReader(cbor).isAtArray();
  }

  @Override
  public long weight() {
    return (long) BASE_WEIGHT + cbor.length;
  }

  @Override
  public @Nullable Value get(Key key) {
    var reader = new CborReader(cbor);
    if (!reader.isAtArray()) return reader.field(key);
    if (!(key.value() instanceof Natural index)) throw key.doesNotFit(this);
    return reader.element(index.unsigned());
  }

  @Override
  public List<Value> elements() {
    var reader = new CborReader(cbor);
    return reader.isAtArray() ? reader.elements() : Value.super.elements();
  }

  public JsonParser parser() throws IOException {
    return Payloads.CBOR.createParser(cbor);
  }

  @Override
  public void writeTo(ValueWriter out) throws IOException {
    try {
      new CborReader(cbor).copyTo(out, 0);
    } catch (EvaluationException e) {
      throw new IOException(e.problem(), e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Encoded encoded && Arrays.equals(cbor, encoded.cbor);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(cbor);
  }
}
