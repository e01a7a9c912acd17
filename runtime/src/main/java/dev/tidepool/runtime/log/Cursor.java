package dev.tidepool.runtime.log;

import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads events lazily. It holds nothing that needs closing. */
public interface Cursor {
  /** The next event, or null at the end. */
  @Nullable StoredEvent next();

  default Cursor filter(Predicate<StoredEvent> keep) {
    return () -> {
      StoredEvent event = next();
      while (event != null && !keep.test(event)) event = next();
      return event;
    };
  }

  default Stream<StoredEvent> stream() {
    return Stream.generate(this::next).takeWhile(Objects::nonNull);
  }
}
