package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.DamagedDataException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Events of any streams, packed by column so that they compress well: the count, a dictionary of
 * all text, then sources, times, terms (tags and key), payload sizes and payloads.
 *
 * <p>A decoded block keeps the columns, and builds only the events that are asked for.
 */
public final class EventBlock {
  private static final int ENDS_BATCH = 1;
  private static final int HAS_KEY = 2;
  private static final int NEW_SOURCE = 4;
  private static final int STAMPED_AS_LAMPORT = 8;

  private final byte[] bytes;
  private final String[] words;
  private final byte[] flags;
  private final String[] streams;
  private final String[] appIds;
  private final long[] offsets;
  private final long[] lamports;
  private final long[] timestamps;
  private final int[] termStarts;
  private final int[] terms;
  private final int[] payloadStarts;

  /** A block, and all text in it: tags, keys, streams and app ids. */
  @SuppressWarnings("ArrayRecordComponent")
  record Encoded(byte[] bytes, Set<String> words) {}

  /** The same events always give the same bytes. */
  public static byte[] encode(List<StoredEvent> events) {
    return encodeWithWords(events).bytes;
  }

  static Encoded encodeWithWords(List<StoredEvent> events) {
    var encoder = new Encoder(events.size());
    for (StoredEvent event : events) encoder.add(event);
    return new Encoded(encoder.finish(events), encoder.wordNumbers.keySet());
  }

  /** Throws a {@link DamagedDataException} for bytes that are no block. */
  public static EventBlock decode(byte[] bytes) {
    return new EventBlock(bytes);
  }

  private EventBlock(byte[] bytes) {
    this.bytes = bytes;
    var in = new ByteReader(bytes);
    int count = in.readCount();
    words = new String[in.readCount()];
    for (int i = 0; i < words.length; i++) words[i] = in.readText();
    flags = new byte[count];
    streams = new String[count];
    appIds = new String[count];
    offsets = new long[count];
    readSources(in);
    lamports = new long[count];
    timestamps = new long[count];
    readTimes(in);
    termStarts = readStarts(in, count);
    for (int row = 0; row < count; row++) {
      if (has(row, HAS_KEY) && termStarts[row] == termStarts[row + 1]) {
        throw new DamagedDataException("a key is missing");
      }
    }
    terms = new int[termStarts[count]];
    for (int i = 0; i < terms.length; i++) terms[i] = in.readIndex(words.length);
    payloadStarts = readStarts(in, count);
    int base = in.skip(payloadStarts[count]);
    for (int row = 0; row <= count; row++) payloadStarts[row] += base;
  }

  public int size() {
    return flags.length;
  }

  public List<StoredEvent> events() {
    var events = new ArrayList<StoredEvent>(size());
    for (int row = 0; row < size(); row++) events.add(event(row));
    return events;
  }

  StoredEvent event(int row) {
    boolean keyed = has(row, HAS_KEY);
    int first = termStarts[row];
    var tags = new String[termStarts[row + 1] - first - (keyed ? 1 : 0)];
    for (int i = 0; i < tags.length; i++) tags[i] = words[terms[first + i]];
    String key = keyed ? words[terms[first + tags.length]] : null;
    return new StoredEvent(
        new Metadata(
            lamports[row],
            streams[row],
            offsets[row],
            timestamps[row],
            appIds[row],
            List.of(tags),
            key),
        Arrays.copyOfRange(bytes, payloadStarts[row], payloadStarts[row + 1]),
        has(row, ENDS_BATCH));
  }

  /** The rows in the range that have one of the cover's terms. */
  int[] rows(Cover cover, int from, int to) {
    if (cover.isEverything()) return IntStream.range(from, to).toArray();
    var wanted = new boolean[words.length];
    for (int i = 0; i < words.length; i++) wanted[i] = cover.terms().contains(words[i]);
    var rows = new int[to - from];
    int found = 0;
    for (int row = from; row < to; row++) {
      for (int i = termStarts[row]; i < termStarts[row + 1]; i++) {
        if (wanted[terms[i]]) {
          rows[found++] = row;
          break;
        }
      }
    }
    return Arrays.copyOf(rows, found);
  }

  byte[] bytes() {
    return bytes;
  }

  int heapBytes() {
    return bytes.length + 56 * words.length + 48 * size() + 4 * terms.length;
  }

  private boolean has(int row, int flag) {
    return (flags[row] & flag) != 0;
  }

  private void readSources(ByteReader in) {
    for (int row = 0; row < size(); row++) {
      flags[row] = (byte) in.readNumber();
      if (row == 0 || has(row, NEW_SOURCE)) {
        streams[row] = words[in.readIndex(words.length)];
        appIds[row] = words[in.readIndex(words.length)];
        offsets[row] = in.readNumber();
      } else {
        streams[row] = streams[row - 1];
        appIds[row] = appIds[row - 1];
        offsets[row] = offsets[row - 1] + 1;
      }
    }
  }

  private void readTimes(ByteReader in) {
    long lamport = 0;
    long timestamp = 0;
    for (int row = 0; row < size(); row++) {
      lamport += in.readSigned();
      timestamp = has(row, STAMPED_AS_LAMPORT) ? lamport : timestamp + in.readSigned();
      lamports[row] = lamport;
      timestamps[row] = timestamp;
    }
  }

  /** Turns a column of sizes into where each row starts in the column after it. */
  private static int[] readStarts(ByteReader in, int count) {
    var starts = new int[count + 1];
    for (int row = 0; row < count; row++) {
      starts[row + 1] = starts[row] + in.readIndex(Math.max(0, in.remaining() - starts[row]));
    }
    return starts;
  }

  private static final class Encoder {
    private final Map<String, Integer> wordNumbers;
    private final ByteWriter words = new ByteWriter();
    private final ByteWriter sources = new ByteWriter();
    private final ByteWriter times = new ByteWriter();
    private final ByteWriter termCounts = new ByteWriter();
    private final ByteWriter terms = new ByteWriter();
    private final ByteWriter payloadSizes = new ByteWriter();
    private @Nullable Metadata previous;
    private int payloadBytes;

    Encoder(int count) {
      wordNumbers = new HashMap<>(2 * count + 8);
    }

    void add(StoredEvent event) {
      Metadata meta = event.meta();
      String key = meta.idempotencyKey();
      boolean newSource = !continues(meta);
      boolean stampedAsLamport = meta.timestampMicros() == meta.lamport();
      sources.writeNumber(
          (event.endsBatch() ? ENDS_BATCH : 0)
              | (key != null ? HAS_KEY : 0)
              | (newSource ? NEW_SOURCE : 0)
              | (stampedAsLamport ? STAMPED_AS_LAMPORT : 0));
      if (newSource) {
        sources.writeNumber(numberOf(meta.stream()));
        sources.writeNumber(numberOf(meta.appId()));
        sources.writeNumber(meta.offset());
      }
      times.writeSigned(meta.lamport() - (previous == null ? 0 : previous.lamport()));
      if (!stampedAsLamport) {
        times.writeSigned(
            meta.timestampMicros() - (previous == null ? 0 : previous.timestampMicros()));
      }
      termCounts.writeNumber(meta.tags().size() + (key == null ? 0L : 1L));
      for (String tag : meta.tags()) terms.writeNumber(numberOf(tag));
      if (key != null) terms.writeNumber(numberOf(key));
      payloadSizes.writeNumber(event.payload().length);
      payloadBytes += event.payload().length;
      previous = meta;
    }

    byte[] finish(List<StoredEvent> events) {
      List<ByteWriter> columns = List.of(words, sources, times, termCounts, terms, payloadSizes);
      int size = 20 + payloadBytes;
      for (ByteWriter column : columns) size += column.size();
      var out = new ByteWriter(size);
      out.writeNumber(events.size());
      out.writeNumber(wordNumbers.size());
      for (ByteWriter column : columns) out.writeRaw(column);
      for (StoredEvent event : events) out.writeRaw(event.payload());
      return out.toBytes();
    }

    private boolean continues(Metadata meta) {
      return previous != null
          && meta.offset() == previous.offset() + 1
          && meta.stream().equals(previous.stream())
          && meta.appId().equals(previous.appId());
    }

    private int numberOf(String word) {
      Integer known = wordNumbers.get(word);
      if (known != null) return known;
      int number = wordNumbers.size();
      wordNumbers.put(word, number);
      words.writeText(word);
      return number;
    }
  }
}
