package dev.tidepool.runtime.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.IOException;

/**
 * A CBOR generator that writes one payload after another, since making one costs a third of an
 * encoding.
 */
final class PayloadWriter {
  private static final Spare<PayloadWriter> SPARE = new Spare<>();
  private static final ObjectWriter ANY_TYPE = Payloads.CBOR.writer();

  private final ByteArrayBuilder bytes = new ByteArrayBuilder();
  private final JsonGenerator generator = Payloads.CBOR.createGenerator(bytes);

  private PayloadWriter() throws IOException {}

  static byte[] encode(Object payload) throws IOException {
    PayloadWriter writer = SPARE.take();
    if (writer == null) writer = new PayloadWriter();
    ANY_TYPE.writeValue(writer.generator, payload);
    byte[] encoded = writer.bytes.toByteArray();
    writer.bytes.reset();
    if (writer.generator.getOutputContext().inRoot()) SPARE.giveBack(writer);
    return encoded;
  }
}
