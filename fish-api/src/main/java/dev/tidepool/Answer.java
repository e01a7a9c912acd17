package dev.tidepool;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One thing that an {@link Aql} query says. Only a subscription retracts or catches up. */
public sealed interface Answer<T> {
  /**
   * One value.
   *
   * @param value null for AQL's {@code NULL}
   * @param event the event that the value stems from, if it is exactly one
   */
  record Result<T>(@Nullable T value, Optional<Metadata> event) implements Answer<T> {}

  /** An earlier result no longer holds, since an aggregate has changed. */
  record Retraction<T>(@Nullable T value, Optional<Metadata> event) implements Answer<T> {}

  /** A result is missing here: it could not be worked out, or does not fit the type. */
  record Warning<T>(String message) implements Answer<T> {}

  /** The stored events, which reach these offsets, have been answered. */
  record CaughtUp<T>(OffsetMap offsets) implements Answer<T> {}

  /** The value of a result. Anything else is thrown as a {@link QueryFailedException}. */
  default @Nullable T orElseThrow() {
    if (this instanceof Result<T> result) return result.value;
    throw new QueryFailedException(
        this instanceof Warning<T> warning
            ? warning.message
            : "Expected a result, but got " + this);
  }
}
