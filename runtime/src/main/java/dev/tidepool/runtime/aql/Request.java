package dev.tidepool.runtime.aql;

import dev.tidepool.OffsetMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a caller asks of the {@link Engine}.
 *
 * @param appId the caller's app, which {@code appId(me)} means
 * @param lowerBound events within it are left out
 * @param upperBound only events within it are read; null for all that the node holds. Subscriptions
 *     ignore it.
 * @param descending the direction, unless the text implies one. Ascending also serves {@code
 *     stream-asc}. Subscriptions ignore it.
 * @param parameters the values of variables that the text uses without binding them
 */
public record Request(
    String text,
    String appId,
    OffsetMap lowerBound,
    @Nullable OffsetMap upperBound,
    boolean descending,
    Map<String, ? extends @Nullable Object> parameters) {

  public static Request of(String text, String appId) {
    return new Request(text, appId, OffsetMap.EMPTY, null, false, Map.of());
  }

  public Request after(OffsetMap offsets) {
    return new Request(text, appId, offsets, upperBound, descending, parameters);
  }

  public Request upTo(@Nullable OffsetMap offsets) {
    return new Request(text, appId, lowerBound, offsets, descending, parameters);
  }

  public Request newestFirst() {
    return new Request(text, appId, lowerBound, upperBound, true, parameters);
  }
}
