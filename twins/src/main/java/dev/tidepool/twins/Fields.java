package dev.tidepool.twins;

import org.jspecify.annotations.Nullable;

/** Checks for events' constructors. A twin skips a stored event that fails one, and says why. */
final class Fields {
  private Fields() {}

  static void required(@Nullable Object value, String field) {
    if (value == null || (value instanceof String text && text.isBlank())) {
      throw new IllegalArgumentException("The event needs a value for \"%s\".".formatted(field));
    }
  }
}
