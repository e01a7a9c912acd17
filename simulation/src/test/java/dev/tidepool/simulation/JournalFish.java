package dev.tidepool.simulation;

import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Tag;
import dev.tidepool.Where;
import java.util.List;
import java.util.stream.Stream;

/** Remembers its entries in order, so that any event that is lost, doubled or misplaced shows. */
record JournalFish(Order order) implements Fish<List<Integer>, JournalFish.Change> {
  static final Tag<Change> JOURNAL = Tag.of("journal", Change.class);
  static final JournalFish IN_LOG_ORDER = new JournalFish(Order.LOG);
  static final JournalFish IN_TIME_ORDER = new JournalFish(Order.TIME);

  sealed interface Change {}

  record Added(int entry) implements Change {}

  record Cleared() implements Change {}

  @Override
  public FishType type() {
    return FishType.of("journal-" + order, 1);
  }

  @Override
  public Where<Change> where(String id) {
    return JOURNAL.withId(id);
  }

  @Override
  public List<Integer> initialState(String id) {
    return List.of();
  }

  @Override
  public List<Integer> onEvent(List<Integer> entries, Change change, Metadata meta) {
    if (!(change instanceof Added added)) return entries;
    return List.copyOf(Stream.concat(entries.stream(), Stream.of(added.entry())).toList());
  }

  @Override
  public boolean isReset(Change change) {
    return change instanceof Cleared;
  }
}
