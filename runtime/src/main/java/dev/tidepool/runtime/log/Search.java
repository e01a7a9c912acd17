package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.Selection;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** What a read is after, in the forms that the indexes ask for. */
interface Search {
  Cover cover(ToLongFunction<String> costOf);

  boolean matches(Metadata event);

  /** False if the segment surely has no match. It must not touch the disk. */
  default boolean mayMatch(Segment segment) {
    return cover(term -> segment.mayHave(term) ? 1 : 0).cost() > 0 && mayMatch(segment.extent());
  }

  /** False if the stretch surely has no match, going by its times and lamports. */
  default boolean mayMatch(Extent extent) {
    return true;
  }

  record Selected(Selection selection, Predicate<Metadata> matcher) implements Search {
    @Override
    public boolean mayMatch(Extent extent) {
      return extent.mayHold(selection);
    }

    @Override
    public Cover cover(ToLongFunction<String> costOf) {
      return Cover.cheapest(selection, costOf);
    }

    @Override
    public boolean matches(Metadata event) {
      return matcher.test(event);
    }
  }

  record Keyed(String key) implements Search {
    @Override
    public Cover cover(ToLongFunction<String> costOf) {
      return Cover.of(key, costOf);
    }

    @Override
    public boolean matches(Metadata event) {
      return key.equals(event.idempotencyKey());
    }

    @Override
    public boolean mayMatch(Segment segment) {
      return segment.mayHave(key);
    }
  }

  /** Narrows a search to the events from a given offset of each stream on. */
  record FromOffsets(Search search, ToLongFunction<String> firstWanted) implements Search {
    @Override
    public Cover cover(ToLongFunction<String> costOf) {
      return search.cover(costOf);
    }

    @Override
    public boolean matches(Metadata event) {
      return event.offset() >= firstWanted.applyAsLong(event.stream()) && search.matches(event);
    }

    @Override
    public boolean mayMatch(Extent extent) {
      return search.mayMatch(extent);
    }

    @Override
    public boolean mayMatch(Segment segment) {
      return segment.streamEnds().entrySet().stream()
              .anyMatch(end -> end.getValue() > firstWanted.applyAsLong(end.getKey()))
          && search.mayMatch(segment);
    }
  }
}
