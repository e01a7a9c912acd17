package dev.tidepool.benchmarks.factory;

import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.Tag;
import dev.tidepool.Where;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** Folds a {@link Tally}, and counts the calls of its reducer. */
public final class TallyFish implements Fish<Tally, FactoryEvent> {
  private final Function<String, Where<FactoryEvent>> selection;
  private final LongAdder calls = new LongAdder();

  private TallyFish(Function<String, Where<FactoryEvent>> selection) {
    this.selection = selection;
  }

  public static TallyFish perWorkpiece() {
    return new TallyFish(FactoryEvent.WORKPIECE::withId);
  }

  /** Each twin folds all workpieces' events, whatever its id. */
  public static TallyFish ofWholeFactory() {
    return new TallyFish(id -> FactoryEvent.WORKPIECE);
  }

  /** Each twin folds the events with this tag, whatever its id. */
  public static TallyFish ofTag(String tag) {
    return new TallyFish(id -> Tag.of(tag, FactoryEvent.class));
  }

  /** How often the reducer ran since this was last asked. */
  public long takeCalls() {
    return calls.sumThenReset();
  }

  @Override
  public FishType type() {
    return FishType.of("tally", 1);
  }

  @Override
  public Where<FactoryEvent> where(String id) {
    return selection.apply(id);
  }

  @Override
  public Tally initialState(String id) {
    return Tally.EMPTY;
  }

  @Override
  public Tally onEvent(Tally state, FactoryEvent event, Metadata meta) {
    calls.increment();
    return state.plus(event);
  }
}
