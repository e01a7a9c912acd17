package dev.tidepool.runtime.security;

import dev.tidepool.runtime.host.Clock;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * All that tunnels need of the world.
 *
 * @param random a {@link java.security.SecureRandom}, except in a test
 * @param key is asked often, and gives the same object until there is a change
 */
public record Surroundings(
    Clock clock,
    RandomGenerator random,
    Supplier<SwarmKey> key,
    Wire wire,
    Consumer<String> problems) {

  /** A datagram socket that never blocks. */
  public interface Wire {
    /** False if there is no room for the datagram just now. */
    boolean send(byte[] datagram, InetSocketAddress to) throws IOException;
  }

  /** False if it is worth trying again at once. Any failure is as good as a loss on the way. */
  boolean send(byte[] datagram, InetSocketAddress to) {
    try {
      return wire.send(datagram, to);
    } catch (IOException e) {
      return true;
    }
  }

  /** The clocks tell apart two copies of a machine's image, whose generators are in one state. */
  Secret freshSecret() {
    ByteBuffer clocks =
        ByteBuffer.allocate(2 * Long.BYTES)
            .putLong(clock.wallMicros())
            .putLong(clock.monotonicNanos());
    return Secret.from(random).derive("fresh", clocks.array());
  }
}
