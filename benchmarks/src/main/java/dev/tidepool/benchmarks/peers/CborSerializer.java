package dev.tidepool.benchmarks.peers;

import akka.serialization.JSerializer;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tidepool.benchmarks.factory.FactoryEvent;
import dev.tidepool.runtime.codec.Payloads;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Gives the peers the very encoding that Tidepool uses, so that it favours nobody. */
public final class CborSerializer extends JSerializer {
  private static final ObjectReader READER = Payloads.CBOR.readerFor(FactoryEvent.class);

  static FactoryEvent decode(byte[] bytes) {
    try {
      return READER.readValue(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int identifier() {
    return 4454;
  }

  @Override
  public boolean includeManifest() {
    return false;
  }

  @Override
  public byte[] toBinary(Object event) {
    return Payloads.encode(event);
  }

  @Override
  public Object fromBinaryJava(byte[] bytes, Class<?> manifest) {
    return decode(bytes);
  }
}
