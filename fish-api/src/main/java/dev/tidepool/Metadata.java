package dev.tidepool;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a stored event but its payload. It is the same on every node.
 *
 * @param lamport orders events, and never tells the time
 * @param stream the run of a node that wrote the event: {@code <node id>-<number>}
 * @param offset counts the stream's events from 0, without gaps
 * @param timestampMicros the author's wall clock, in microseconds since 1970
 */
public record Metadata(
    long lamport,
    String stream,
    long offset,
    long timestampMicros,
    String appId,
    List<String> tags,
    @Nullable String idempotencyKey) {

  public Metadata {
    tags = List.copyOf(tags);
  }

  public Instant timestamp() {
    return Instant.EPOCH.plus(timestampMicros, ChronoUnit.MICROS);
  }

  /** The event's identity, as text that sorts in {@link Order#LOG log order}. */
  public String eventId() {
    return String.format(Locale.ROOT, "%016d/%s", lamport, stream);
  }

  public boolean isFrom(String nodeId) {
    return stream.startsWith(nodeId) && stream.startsWith("-", nodeId.length());
  }
}
