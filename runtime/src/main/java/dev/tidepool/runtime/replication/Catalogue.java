package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.bytes.Hashes;
import dev.tidepool.runtime.log.StreamEnd;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A log's streams in the order of their names' hashes. Two nodes compare the digests of ranges, and
 * look closer only where those differ, so streams on which they agree cost nothing on the wire.
 */
final class Catalogue {
  /** A range with more streams is told as this many smaller ranges. */
  private static final int FAN_OUT = 16;

  private static final int BITS_PER_LEVEL = 4;
  private static final int HASH_BITS = 60;

  /** The hashes that begin with so many bits of a prefix. */
  record Range(int bits, long prefix) {
    static final Range ALL = new Range(0, 0);

    static Range read(ByteReader in) {
      int bits = in.readIndex(HASH_BITS / BITS_PER_LEVEL + 1) * BITS_PER_LEVEL;
      long prefix = in.readNumber();
      if (prefix >>> bits != 0) throw new DamagedDataException("a range is out of range");
      return new Range(bits, prefix);
    }

    void write(ByteWriter out) {
      out.writeNumber(bits / BITS_PER_LEVEL);
      out.writeNumber(prefix);
    }
  }

  record Summary(Range range, long digest) {}

  private record Key(long hash, String stream) implements Comparable<Key> {
    Key(String stream) {
      this(Hashes.of(stream) >>> (Long.SIZE - HASH_BITS), stream);
    }

    @Override
    public int compareTo(Key other) {
      return hash != other.hash ? Long.compare(hash, other.hash) : stream.compareTo(other.stream);
    }
  }

  private static final class Entry {
    StreamEnd end;
    long digest;

    Entry(StreamEnd end) {
      this.end = end;
    }

    /** Most streams are closed, so theirs is worked out once. */
    long digest() {
      if (digest == 0) digest = end.digest();
      return digest;
    }
  }

  private final Map<String, Entry> byName = new HashMap<>();
  private final NavigableMap<Key, Entry> byHash = new TreeMap<>();

  /** Returns how long the stream was before. */
  long note(StreamEnd grown) {
    Entry entry = byName.get(grown.stream());
    if (entry == null) {
      entry = new Entry(grown);
      byName.put(grown.stream(), entry);
      byHash.put(new Key(grown.stream()), entry);
      return 0;
    }
    long before = entry.end.end();
    if (grown.end() > before) entry.end = grown;
    entry.digest = 0;
    return before;
  }

  long endOf(String stream) {
    Entry entry = byName.get(stream);
    return entry == null ? 0 : entry.end.end();
  }

  /** The first step of telling a peer what is here. */
  Message.Survey opening() {
    return byName.size() <= FAN_OUT
        ? survey(List.of(Range.ALL))
        : new Message.Survey(List.of(), List.of(summarise(Range.ALL)));
  }

  Message.Survey survey(List<Range> ranges) {
    var ends = new ArrayList<StreamEnd>();
    var summaries = new ArrayList<Summary>();
    for (Range range : ranges) {
      Collection<Entry> entries = within(range);
      if (entries.size() <= FAN_OUT || range.bits == HASH_BITS) {
        for (Entry entry : entries) ends.add(entry.end);
        continue;
      }
      for (int part = 0; part < FAN_OUT; part++) {
        summaries.add(
            summarise(
                new Range(range.bits + BITS_PER_LEVEL, range.prefix << BITS_PER_LEVEL | part)));
      }
    }
    return new Message.Survey(ends, summaries);
  }

  List<Range> differingFrom(List<Summary> theirs) {
    return theirs.stream()
        .filter(summary -> !summary.equals(summarise(summary.range)))
        .map(Summary::range)
        .toList();
  }

  private Summary summarise(Range range) {
    long digest = 0;
    for (Entry entry : within(range)) digest += entry.digest();
    return new Summary(range, digest);
  }

  private Collection<Entry> within(Range range) {
    int rest = HASH_BITS - range.bits;
    return byHash
        .subMap(new Key(range.prefix << rest, ""), new Key((range.prefix + 1) << rest, ""))
        .values();
  }
}
