package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.Selection;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What a read is after, in the forms that the indexes ask for. */
interface Search {
  Cover cover(ToLongFunction<String> costOf);

  boolean matches(Metadata event);

  /** False if the segment surely has no match. It must not touch the disk. */
  boolean mayMatch(Segment segment);

  /** Whether it surely matches all events of the block. */
  default boolean matchesAll(EventBlock block) {
    return false;
  }

  /** False if the stretch surely has no match, going by its times and lamports. */
  default boolean mayMatch(Extent extent) {
    return true;
  }

  final class Selected implements Search {
    private final Selection selection;
    private final Predicate<Metadata> matcher;

    /** Most reads never leave the tail, and need none. */
    private @Nullable Predicate<TermFilter> filterTest;

    Selected(Selection selection, Predicate<Metadata> matcher) {
      this.selection = selection;
      this.matcher = matcher;
    }

    @Override
    public boolean mayMatch(Segment segment) {
      if (filterTest == null) filterTest = TermFilter.testFor(selection);
      return filterTest.test(segment.filter()) && mayMatch(segment.extent());
    }

    @Override
    public boolean matchesAll(EventBlock block) {
      return selection.equals(Selection.ALL);
    }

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

  record Keyed(String key, TermFilter.Probe probe) implements Search {
    Keyed(String key) {
      this(key, TermFilter.Probe.of(key));
    }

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
      return segment.filter().mayHave(probe);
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
    public boolean matchesAll(EventBlock block) {
      return search.matchesAll(block)
          && block.spans().stream()
              .allMatch(span -> span.from() >= firstWanted.applyAsLong(span.stream()));
    }

    @Override
    public boolean mayMatch(Segment segment) {
      return segment.streamEnds().entrySet().stream()
              .anyMatch(end -> end.getValue() > firstWanted.applyAsLong(end.getKey()))
          && search.mayMatch(segment);
    }
  }
}
