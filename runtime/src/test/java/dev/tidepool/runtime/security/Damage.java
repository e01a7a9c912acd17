package dev.tidepool.runtime.security;

import java.util.Arrays;
import java.util.Random;

/** What a bad path does to a datagram. */
public final class Damage {
  private Damage() {}

  /** A copy that is cut, lengthened or has a bit flipped. It never equals the original. */
  public static byte[] to(byte[] datagram, Random random) {
    int at = random.nextInt(datagram.length);
    return switch (random.nextInt(4)) {
      case 0 -> Arrays.copyOf(datagram, at);
      case 1 -> Arrays.copyOf(datagram, datagram.length + 1 + random.nextInt(8));
      default -> {
        byte[] flipped = datagram.clone();
        flipped[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        yield flipped;
      }
    };
  }
}
