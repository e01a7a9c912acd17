package dev.tidepool;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An AQL query, its parameters, and the type that its results are read as.
 *
 * <pre>{@code
 * record Step(String machine, long cycleMs) {}
 *
 * var slow = Aql.of("FROM `workpiece:{id}` FILTER _.cycleMs > limit", Step.class);
 * List<Step> steps = pond.query(slow.with("id", id).with("limit", 900)).toList();
 * }</pre>
 *
 * @param lowerBound events within it are left out
 * @param upperBound only events within it are read; null for all. Subscriptions ignore it.
 */
public record Aql<T>(
    String text,
    Class<T> type,
    Map<String, @Nullable Object> parameters,
    OffsetMap lowerBound,
    @Nullable OffsetMap upperBound) {

  public Aql {
    parameters = Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
  }

  public static <T> Aql<T> of(String text, Class<T> type) {
    return new Aql<>(text, type, Map.of(), OffsetMap.EMPTY, null);
  }

  /** With results as maps, lists, strings, numbers, booleans and null. */
  public static Aql<Object> of(String text) {
    return of(text, Object.class);
  }

  /**
   * Gives a name in the text a value, which is never read as AQL. It is encoded as a payload would
   * be, except that an {@link java.time.Instant} is a timestamp and a {@link Where} a condition.
   */
  public Aql<T> with(String name, @Nullable Object value) {
    var more = new LinkedHashMap<String, @Nullable Object>(parameters);
    more.put(name, value);
    return new Aql<>(text, type, more, lowerBound, upperBound);
  }

  public Aql<T> after(OffsetMap offsets) {
    return new Aql<>(text, type, parameters, offsets, upperBound);
  }

  public Aql<T> upTo(OffsetMap offsets) {
    return new Aql<>(text, type, parameters, lowerBound, offsets);
  }
}
