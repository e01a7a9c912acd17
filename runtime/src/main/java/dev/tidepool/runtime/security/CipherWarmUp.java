package dev.tidepool.runtime.security;

import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The JDK's AES-GCM is thirty times slower until the JIT compiler has swapped in the processor's
 * own instructions. In a node that is catching up, it would wait behind everything else.
 */
public final class CipherWarmUp {
  private static final int ROUNDS = 10_000;
  private static final AtomicBoolean BEGUN = new AtomicBoolean();

  private CipherWarmUp() {}

  /** Returns at once, and does nothing after the first call. */
  public static void begin() {
    if (BEGUN.getAndSet(true)) return;
    var thread = new Thread(CipherWarmUp::run, "tidepool-warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  private static void run() {
    var unsecret = new Secret(new KeyExchange(new Secret(new byte[KeyExchange.BYTES])).publicKey());
    var caller = new LinkCipher(unsecret, 0, true);
    var answerer = new LinkCipher(unsecret, 0, false);
    for (int i = 0; i < ROUNDS; i++) answerer.open(caller.seal(new byte[40], i));
  }
}
