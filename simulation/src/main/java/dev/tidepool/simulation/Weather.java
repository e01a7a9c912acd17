package dev.tidepool.simulation;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Random;
import java.util.zip.CRC32C;

/** The chance that all connections share, and the record of what it did. */
final class Weather {
  private final Random random;
  private final Map<Fault, Long> fired = new EnumMap<>(Fault.class);
  private final CRC32C traffic = new CRC32C();
  private FaultRates rates = FaultRates.NONE;

  Weather(Random random) {
    this.random = random;
    for (Fault fault : Fault.values()) fired.put(fault, 0L);
  }

  void set(FaultRates newRates) {
    rates = newRates;
  }

  FaultRates rates() {
    return rates;
  }

  boolean chance(double rate) {
    return rate > 0 && random.nextDouble() < rate;
  }

  boolean strikes(Fault fault, double rate) {
    boolean strikes = chance(rate);
    if (strikes) count(fault);
    return strikes;
  }

  long nanosUpTo(Duration limit) {
    return 1 + (long) (random.nextDouble() * limit.toNanos());
  }

  void count(Fault fault) {
    fired.merge(fault, 1L, Long::sum);
  }

  Map<Fault, Long> fired() {
    return Collections.unmodifiableMap(new EnumMap<>(fired));
  }

  void noteDelivery(long nanos, byte[] message) {
    traffic.update(ByteBuffer.allocate(Long.BYTES).putLong(0, nanos));
    traffic.update(message);
  }

  long trafficChecksum() {
    return traffic.getValue();
  }
}
