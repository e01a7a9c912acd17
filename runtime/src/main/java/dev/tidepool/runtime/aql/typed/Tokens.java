package dev.tidepool.runtime.aql.typed;

import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.tidepool.runtime.aql.value.ValueWriter;
import dev.tidepool.runtime.codec.Payloads;

/** Collects a value for Jackson to read. */
final class Tokens extends TokenBuffer implements ValueWriter {
  Tokens() {
    super(Payloads.CBOR, false);
  }
}
