package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event as the log and the wire carry it.
 *
 * @param payload CBOR, which nobody changes
 * @param endsBatch whether it is the last event of an atomic batch
 */
@SuppressWarnings("ArrayRecordComponent") // Copying each payload would cost more than folding it.
public record StoredEvent(Metadata meta, byte[] payload, boolean endsBatch) {
  private static final int OVERHEAD_BYTES = 32;

  /** About how many bytes it takes in a block, for filling blocks and messages. */
  public int weight() {
    return weightOf(meta.tags(), meta.idempotencyKey(), payload);
  }

  static int weightOf(List<String> tags, @Nullable String key, byte[] payload) {
    int weight = OVERHEAD_BYTES + payload.length + (key == null ? 0 : key.length());
    for (int i = 0; i < tags.size(); i++) weight += tags.get(i).length();
    return weight;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredEvent event
        && meta.equals(event.meta)
        && Arrays.equals(payload, event.payload)
        && endsBatch == event.endsBatch;
  }

  @Override
  public int hashCode() {
    return meta.hashCode();
  }
}
