package dev.tidepool.runtime.folding;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells, by looking at it, whether a value can never change. A large collection is looked at once,
 * so a state that carries one along does not pay for its size at every event.
 */
final class FrozenValues {
  private static final int LARGE = 64;

  /** Whatever lies deeper counts as changeable, which is always safe. */
  private static final int MAX_DEPTH = 8;

  /** The depth to start from for a look of two levels. */
  private static final int SHALLOW = MAX_DEPTH - 1;

  private static final Cache<Object, Boolean> VERDICTS =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private FrozenValues() {}

  /** The answer for one object stays the same. A small one is asked about often, so less deeply. */
  static boolean isFrozen(Object value) {
    return isLarge(value) ? verdictOn(value, 0) : isFrozen(value, SHALLOW);
  }

  private static boolean isLarge(Object value) {
    return Immutability.isFrozen(value)
        && (value instanceof Map<?, ?> map
            ? map.size() >= LARGE
            : value instanceof Collection<?> items && items.size() >= LARGE);
  }

  private static boolean verdictOn(Object large, int depth) {
    Boolean known = VERDICTS.getIfPresent(large);
    if (known != null) return known;
    boolean verdict = hasFrozenParts(large, depth);
    return Objects.requireNonNullElse(VERDICTS.asMap().putIfAbsent(large, verdict), verdict);
  }

  private static boolean isFrozen(@Nullable Object value, int depth) {
    if (value == null || Immutability.isImmutable(value.getClass())) return true;
    if (depth > MAX_DEPTH) return false;
    // A verdict is kept, so none is made where there is no depth left to look.
    if (isLarge(value)) return depth < SHALLOW && verdictOn(value, depth);
    return (value instanceof Record || Immutability.isFrozen(value))
        && hasFrozenParts(value, depth);
  }

  private static boolean hasFrozenParts(Object value, int depth) {
    if (value instanceof Record) return allFrozen(StateDigest.fieldValuesOf(value), depth);
    if (value instanceof Map<?, ?> map)
      return allFrozen(map.keySet(), depth) && allFrozen(map.values(), depth);
    if (value instanceof Optional<?> optional) return isFrozen(optional.orElse(null), depth + 1);
    return allFrozen((Collection<?>) value, depth);
  }

  private static boolean allFrozen(Collection<?> parts, int depth) {
    for (Object part : parts) {
      if (!isFrozen(part, depth + 1)) return false;
    }
    return true;
  }
}
