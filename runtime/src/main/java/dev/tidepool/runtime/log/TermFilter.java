package dev.tidepool.runtime.log;

import dev.tidepool.Selection;
import dev.tidepool.runtime.bytes.Hashes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Predicate;

/**
 * A Bloom filter: it spares a read of a segment's postings for all but about 1 in 1,000 absent
 * terms. A term's bits lie in two words, and the first turns most terms away.
 */
final class TermFilter {
  private static final int TERMS_PER_WORD = 4;

  /** A term, hashed once for all filters. It is part of the stored format. */
  record Probe(int termHash, long hash, long firstBits, long secondBits) {
    /** {@link String#hashCode} is part of Java's specification. */
    static Probe of(String term) {
      long hash = Hashes.mix(term.hashCode());
      long choices = Long.rotateLeft(hash, 17) * 0x9e3779b97f4a7c15L;
      return new Probe(term.hashCode(), hash, bitsOf(choices >>> 2), bitsOf(choices >>> 34));
    }

    private static long bitsOf(long choices) {
      // A shift takes the low six bits of its count.
      return 1L << choices
          | 1L << (choices >>> 6)
          | 1L << (choices >>> 12)
          | 1L << (choices >>> 18)
          | 1L << (choices >>> 24);
    }
  }

  private final long[] words;

  TermFilter(int terms) {
    words = new long[terms / TERMS_PER_WORD + 1];
  }

  TermFilter(byte[] bits) {
    words = new long[bits.length / Long.BYTES];
    ByteBuffer.wrap(bits).asLongBuffer().get(words);
  }

  /** Tells of a filter whether its events may include one that the selection takes. */
  static Predicate<TermFilter> testFor(Selection selection) {
    if (selection instanceof Selection.Tagged tagged) {
      Probe probe = Probe.of(tagged.tag());
      return filter -> filter.mayHave(probe);
    }
    if (selection instanceof Selection.And and) return testFor(and.parts(), false);
    if (selection instanceof Selection.Or or) return testFor(or.parts(), true);
    return filter -> true;
  }

  private static Predicate<TermFilter> testFor(List<Selection> parts, boolean decisive) {
    List<Predicate<TermFilter>> tests = parts.stream().map(TermFilter::testFor).toList();
    return filter -> {
      // From the end, since a tag comes before its rarer 'tag:id'.
      for (int i = tests.size() - 1; i >= 0; i--) {
        if (tests.get(i).test(filter) == decisive) return decisive;
      }
      return !decisive;
    };
  }

  void add(String term) {
    Probe probe = Probe.of(term);
    words[wordAt(probe.hash)] |= probe.firstBits;
    words[wordAt(probe.hash >>> Integer.SIZE)] |= probe.secondBits;
  }

  boolean mayHave(Probe probe) {
    return (~words[wordAt(probe.hash)] & probe.firstBits) == 0
        && (~words[wordAt(probe.hash >>> Integer.SIZE)] & probe.secondBits) == 0;
  }

  byte[] bits() {
    var bits = ByteBuffer.allocate(words.length * Long.BYTES);
    bits.asLongBuffer().put(words);
    return bits.array();
  }

  private int wordAt(long hash) {
    return (int) (((hash & 0xffffffffL) * words.length) >>> Integer.SIZE);
  }
}
