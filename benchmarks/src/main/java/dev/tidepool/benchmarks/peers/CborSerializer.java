package dev.tidepool.benchmarks.peers;

import akka.serialization.JSerializer;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tidepool.benchmarks.factory.FactoryEvent;
import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.twins.WorkpieceEvent;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Gives the peers the very encoding that Tidepool uses, so that it favours nobody. */
public abstract class CborSerializer<E> extends JSerializer {
  private final int identifier;
  private final ObjectReader reader;

  /** Akka makes it by its name in {@code akka-peer.conf}. */
  public static final class OfFactory extends CborSerializer<FactoryEvent> {
    public OfFactory() {
      super(4454, FactoryEvent.class);
    }
  }

  /** Likewise. */
  public static final class OfWorkpieces extends CborSerializer<WorkpieceEvent> {
    public OfWorkpieces() {
      super(4455, WorkpieceEvent.class);
    }
  }

  private CborSerializer(int identifier, Class<E> type) {
    this.identifier = identifier;
    reader = Payloads.CBOR.readerFor(type);
  }

  E decode(byte[] bytes) {
    try {
      return reader.readValue(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int identifier() {
    return identifier;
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
