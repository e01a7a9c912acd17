package dev.tidepool.runtime.bytes;

/** Hashes of 64 bits that are the same on every node. They stand up to chance, not to an enemy. */
public final class Hashes {
  private Hashes() {}

  public static long of(String text) {
    long hash = text.length();
    for (int i = 0; i < text.length(); i++) hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    return mix(hash);
  }

  /** Lets each bit of the value decide about half of the result's. */
  public static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }
}
