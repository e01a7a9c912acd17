package dev.tidepool.runtime.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.Pond;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An encoded event that has no place in a stream yet.
 *
 * @param timestampMicros when an imported event happened; null for the time at which it is stored
 */
@SuppressWarnings("ArrayRecordComponent")
public record Draft(
    String appId,
    List<String> tags,
    @Nullable String idempotencyKey,
    byte[] payload,
    @Nullable Long timestampMicros) {
  private static final int MAX_BYTES_PER_CHAR = 3;

  public Draft {
    boolean mayBeLarge =
        StoredEvent.weightOf(tags, idempotencyKey, payload)
            > Pond.MAX_EVENT_BYTES / MAX_BYTES_PER_CHAR;
    long bytes = mayBeLarge ? bytesOf(tags, idempotencyKey, payload) : 0;
    if (bytes > Pond.MAX_EVENT_BYTES) {
      throw new IllegalArgumentException(
          "The event takes %d bytes, and the limit is %d. Keep large content elsewhere, and publish a reference to it."
              .formatted(bytes, Pond.MAX_EVENT_BYTES));
    }
  }

  public Draft(String appId, List<String> tags, @Nullable String idempotencyKey, byte[] payload) {
    this(appId, tags, idempotencyKey, payload, null);
  }

  /** The size that the limits speak of. */
  public long bytes() {
    return bytesOf(tags, idempotencyKey, payload);
  }

  /** Whether the event has these tags and this payload, and this time if there is one. */
  boolean isStoredAs(StoredEvent event) {
    return Arrays.equals(payload, event.payload())
        && (timestampMicros == null || timestampMicros == event.meta().timestampMicros())
        && Set.copyOf(tags).equals(Set.copyOf(event.meta().tags()));
  }

  /** Returns the batch's {@link StoredEvent#weight}. */
  static long checkBatch(List<Draft> batch) {
    long weight = 0;
    long tags = 0;
    for (Draft draft : batch) {
      weight += StoredEvent.weightOf(draft.tags, draft.idempotencyKey, draft.payload);
      tags += draft.tags.size();
    }
    boolean mayBeLarge =
        weight > Pond.MAX_BATCH_BYTES / MAX_BYTES_PER_CHAR || batch.size() > Pond.MAX_BATCH_EVENTS;
    long bytes = mayBeLarge ? batch.stream().mapToLong(Draft::bytes).sum() : 0;
    // Each tag also takes a few bytes of its own in a block, which must fit a peer's largest
    // message.
    if (tags > Pond.MAX_BATCH_TAGS) {
      throw new IllegalArgumentException(
          "The batch carries %d tags, and the limit is %d. Split it."
              .formatted(tags, Pond.MAX_BATCH_TAGS));
    }
    if (bytes > Pond.MAX_BATCH_BYTES || batch.size() > Pond.MAX_BATCH_EVENTS) {
      throw new IllegalArgumentException(
          "The batch has %d events in %d bytes, and the limits are %d events and %d bytes. Split it."
              .formatted(batch.size(), bytes, Pond.MAX_BATCH_EVENTS, Pond.MAX_BATCH_BYTES));
    }
    return weight;
  }

  private static long bytesOf(List<String> tags, @Nullable String key, byte[] payload) {
    long bytes = payload.length + (key == null ? 0L : key.getBytes(UTF_8).length);
    for (String tag : tags) bytes += tag.getBytes(UTF_8).length;
    return bytes;
  }
}
