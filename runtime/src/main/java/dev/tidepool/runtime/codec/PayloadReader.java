package dev.tidepool.runtime.codec;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A CBOR parser that is fed one payload after another, since making one costs a third of a
 * decoding.
 */
final class PayloadReader extends InputStream {
  private static final Spare<PayloadReader> SPARE = new Spare<>();

  private static final OutputStream NOWHERE = OutputStream.nullOutputStream();

  /** A parser keeps the buffers and the names that a larger payload has given it. */
  private static final int MAX_BYTES_TO_GO_ON = 8 << 10;

  private final JsonParser parser;
  private byte[] payload;
  private int position;

  private PayloadReader(byte[] first) throws IOException {
    payload = first;
    parser = Payloads.CBOR.createParser(this);
  }

  static <T> @Nullable T decode(Class<T> type, byte[] payload) throws IOException {
    PayloadReader reader = SPARE.take();
    if (reader == null) {
      reader = new PayloadReader(payload);
    } else {
      reader.payload = payload;
      reader.position = 0;
    }
    T value = Payloads.reader(type).readValue(reader.parser);
    if (payload.length <= MAX_BYTES_TO_GO_ON && reader.hasTakenAll()) SPARE.giveBack(reader);
    return value;
  }

  private boolean hasTakenAll() throws IOException {
    return position == payload.length
        && !parser.isClosed()
        && parser.getParsingContext().inRoot()
        && parser.releaseBuffered(NOWHERE) == 0;
  }

  @Override
  public int read() {
    return position < payload.length ? Byte.toUnsignedInt(payload[position++]) : -1;
  }

  @Override
  public int read(byte[] target, int at, int room) {
    int count = Math.min(room, payload.length - position);
    System.arraycopy(payload, position, target, at, count);
    position += count;
    return count == 0 && room > 0 ? -1 : count;
  }
}
