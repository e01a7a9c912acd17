package dev.tidepool.runtime.horizon;

import dev.tidepool.FishType;
import dev.tidepool.Horizon;
import dev.tidepool.SwarmStatus.FishReport;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.bytes.Lexicon;

/** Facts as bytes, on the wire and on disk. */
public final class FactCodec {
  private static final int PROMISE = 0;
  private static final int PROFILE = 1;
  private static final int STANDING = 2;

  private FactCodec() {}

  public static void write(Fact fact, Lexicon names, ByteWriter out) {
    if (fact instanceof Fact.Promise promise) {
      out.writeNumber(PROMISE);
      names.write(promise.stream(), out);
      out.writeNumber(promise.version());
      out.writeNumber(promise.end());
      out.writeNumber(promise.otherStreams());
      write(promise.floor(), out);
      out.writeFlag(promise.readOnly());
      out.writeSigned(promise.awaitedMicros());
      out.writeNumber(promise.eventsHeld());
    } else if (fact instanceof Fact.Profile profile) {
      out.writeNumber(PROFILE);
      names.write(profile.stream(), out);
      out.writeNumber(profile.version());
      out.writeSigned(profile.startedMicros());
      out.writeText(profile.rival());
      write(profile.traits(), names, out);
    } else if (fact instanceof Fact.Standing standing) {
      out.writeNumber(STANDING);
      names.write(standing.subject(), out);
      out.writeFlag(standing.byName());
      out.writeNumber(standing.turns());
      out.writeNumber(standing.events());
    }
  }

  public static Fact read(Lexicon names, ByteReader in) {
    return switch (in.readIndex(STANDING + 1)) {
      case PROMISE ->
          new Fact.Promise(
              names.read(in),
              in.readNumber(),
              in.readNumber(),
              in.readNumber(),
              readHorizon(in),
              in.readFlag(),
              in.readSigned(),
              in.readNumber());
      case PROFILE ->
          new Fact.Profile(
              names.read(in),
              in.readNumber(),
              in.readSigned(),
              in.readText(),
              readTraits(names, in));
      default -> new Fact.Standing(names.read(in), in.readFlag(), in.readNumber(), in.readNumber());
    };
  }

  static void write(Horizon horizon, ByteWriter out) {
    out.writeNumber(horizon.lamport());
    out.writeSigned(horizon.timeMicros());
  }

  static Horizon readHorizon(ByteReader in) {
    return new Horizon(in.readNumber(), in.readSigned());
  }

  private static void write(Fact.Traits traits, Lexicon names, ByteWriter out) {
    out.writeText(traits.name());
    out.writeList(traits.addresses(), out::writeText);
    out.writeList(traits.links(), nodeId -> names.write(nodeId, out));
    out.writeSigned(traits.skewSeconds());
    out.writeList(
        traits.fish(),
        fish -> {
          names.write(fish.type().name(), out);
          out.writeSigned(fish.type().version());
          names.write(fish.code(), out);
          out.writeNumber(fish.skipped());
        });
    out.writeList(traits.problems(), out::writeText);
  }

  private static Fact.Traits readTraits(Lexicon names, ByteReader in) {
    return new Fact.Traits(
        in.readText(),
        in.readList(in::readText),
        in.readList(() -> names.read(in)),
        in.readSigned(),
        in.readList(() -> readFish(names, in)),
        in.readList(in::readText));
  }

  private static FishReport readFish(Lexicon names, ByteReader in) {
    try {
      return new FishReport(
          FishType.of(names.read(in), (int) in.readSigned()), names.read(in), in.readNumber());
    } catch (IllegalArgumentException e) {
      throw new DamagedDataException("it names no fish", e);
    }
  }
}
