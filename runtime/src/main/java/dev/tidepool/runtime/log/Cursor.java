package dev.tidepool.runtime.log;

import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Reads events lazily. It holds nothing that needs closing. */
public interface Cursor {
  /**
   * The next event, or null at the end.
   *
   * @throws DamagedLogException and stays where it is, if it needs a block that is damaged
   */
  @Nullable StoredEvent next();

  default Cursor filter(Predicate<StoredEvent> keep) {
    Cursor all = this;
    return new Cursor() {
      // The test may itself read, and so fail at damage.
      private @Nullable StoredEvent untested;

      @Override
      public @Nullable StoredEvent next() {
        while (true) {
          StoredEvent event = untested != null ? untested : all.next();
          untested = event;
          boolean passes = event == null || keep.test(event);
          untested = null;
          if (passes) return event;
        }
      }
    };
  }

  default Stream<StoredEvent> stream() {
    return StreamSupport.stream(
        new Spliterators.AbstractSpliterator<StoredEvent>(Long.MAX_VALUE, Spliterator.ORDERED) {
          @Override
          public boolean tryAdvance(Consumer<? super StoredEvent> action) {
            StoredEvent event = next();
            if (event != null) action.accept(event);
            return event != null;
          }
        },
        false);
  }
}
