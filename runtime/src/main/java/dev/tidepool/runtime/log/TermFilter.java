package dev.tidepool.runtime.log;

/** A Bloom filter: it spares a read of a segment's postings for all but 1 in 300 absent terms. */
final class TermFilter {
  private static final int BITS_PER_TERM = 12;
  private static final int PROBES = 8;

  private final byte[] bits;

  TermFilter(int terms) {
    this(new byte[terms * BITS_PER_TERM / Byte.SIZE + 8]);
  }

  TermFilter(byte[] bits) {
    this.bits = bits;
  }

  /** Part of the stored format, as {@link String#hashCode} is part of Java's specification. */
  static long hash(String term) {
    long mixed = term.hashCode() * 0x9e3779b97f4a7c15L;
    return (mixed ^ (mixed >>> 32)) * 0xd6e8feb86659fd93L;
  }

  void add(String term) {
    long hash = hash(term);
    for (int probe = 0; probe < PROBES; probe++) {
      int bit = bitAt(hash, probe);
      bits[bit >>> 3] |= (byte) (1 << (bit & 7));
    }
  }

  boolean mayHave(String term) {
    long hash = hash(term);
    for (int probe = 0; probe < PROBES; probe++) {
      int bit = bitAt(hash, probe);
      if ((bits[bit >>> 3] & (1 << (bit & 7))) == 0) return false;
    }
    return true;
  }

  byte[] bits() {
    return bits;
  }

  private int bitAt(long hash, int probe) {
    long spread = (hash + probe * Long.rotateLeft(hash, 32)) >>> 32;
    return (int) ((spread * bits.length * Byte.SIZE) >>> 32);
  }
}
