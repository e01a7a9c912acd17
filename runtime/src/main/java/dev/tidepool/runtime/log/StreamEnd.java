package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.OffsetMap;
import dev.tidepool.runtime.bytes.Hashes;
import java.util.ArrayList;
import java.util.List;

/**
 * How long a stream is.
 *
 * @param end the offset after its last event
 */
public record StreamEnd(String stream, long end) {
  /** Where the events leave their streams. Of two ends of one stream, the later is the longer. */
  public static List<StreamEnd> after(List<StoredEvent> events) {
    var ends = new ArrayList<StreamEnd>();
    for (int i = 0; i < events.size(); i++) {
      Metadata meta = events.get(i).meta();
      if (i + 1 == events.size() || !events.get(i + 1).meta().stream().equals(meta.stream())) {
        ends.add(new StreamEnd(meta.stream(), meta.offset() + 1));
      }
    }
    return ends;
  }

  public static List<StreamEnd> in(OffsetMap offsets) {
    return offsets.highest().entrySet().stream()
        .map(highest -> new StreamEnd(highest.getKey(), highest.getValue() + 1))
        .toList();
  }

  /**
   * The sum of these stands for a set of streams and their lengths. An empty stream adds nothing.
   */
  public long digest() {
    return end == 0 ? 0 : Hashes.mix(Hashes.of(stream) + end);
  }
}
