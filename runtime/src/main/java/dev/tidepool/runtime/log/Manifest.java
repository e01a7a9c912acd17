package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.Hashes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/**
 * Which events a block holds, in their order. It is stored apart from them, and is enough to put
 * the block together again from what peers send.
 *
 * @param checksum covers the events and not their packing, which another release may do otherwise
 */
record Manifest(List<Span> spans, int checksum) {

  static Manifest read(ByteReader in) {
    var spans = new ArrayList<Span>();
    var latest = new ArrayList<Span>();
    for (int left = in.readCount(); left > 0; left--) {
      int number = in.readIndex(latest.size() + 1);
      if (number == latest.size()) latest.add(new Span(in.readText(), 0, in.readNumber()));
      Span before = latest.get(number);
      latest.set(number, new Span(before.stream(), before.to(), before.to() + in.readNumber()));
      spans.add(latest.get(number));
    }
    return new Manifest(spans, (int) in.readSigned());
  }

  /** A stream has no gaps, so only its first span needs a name and an offset. */
  void write(ByteWriter out) {
    var numbers = new HashMap<String, Integer>();
    out.writeNumber(spans.size());
    for (Span span : spans) {
      Integer known = numbers.putIfAbsent(span.stream(), numbers.size());
      out.writeNumber(known == null ? numbers.size() - 1 : known);
      if (known == null) {
        out.writeText(span.stream());
        out.writeNumber(span.from());
      }
      out.writeNumber(span.to() - span.from());
    }
    out.writeSigned(checksum);
  }

  /** One span for each stream. */
  List<Span> streams() {
    var joined = new TreeMap<String, Span>();
    for (Span span : spans)
      joined.merge(span.stream(), span, (a, b) -> new Span(a.stream(), a.from(), b.to()));
    return List.copyOf(joined.values());
  }

  static int checksumOf(List<StoredEvent> events) {
    var payloads = new CRC32C();
    long rest = 0;
    for (StoredEvent event : events) {
      Metadata meta = event.meta();
      payloads.update(event.payload());
      rest = 31 * (31 * rest + meta.lamport()) + meta.timestampMicros();
      rest = 31 * (31 * rest + meta.appId().hashCode()) + meta.tags().hashCode();
      rest =
          31 * (31 * rest + Objects.hashCode(meta.idempotencyKey())) + (event.endsBatch() ? 1 : 0);
    }
    return (int) (payloads.getValue() ^ Hashes.mix(rest));
  }
}
