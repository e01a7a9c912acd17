package dev.tidepool.runtime.folding;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Old states to roll back to, ever sparser with age. One is taken every 32 steps, and is kept for
 * five times the largest power of two that divides its step. So the gap before an event is at most
 * 32 steps or half its depth, and a million steps leave about 40 checkpoints.
 */
record Checkpoints<S>(List<Progress<S>> oldestFirst) {
  static final int SPACING = 32;
  private static final int LIFETIMES = 5;

  private static final Checkpoints<?> NONE = new Checkpoints<>(List.of());

  @SuppressWarnings("unchecked") // It holds no state of any type.
  static <S> Checkpoints<S> none() {
    return (Checkpoints<S>) NONE;
  }

  Checkpoints<S> with(Progress<S> newest) {
    var kept = new ArrayList<Progress<S>>(oldestFirst.size() + 1);
    for (Progress<S> old : oldestFirst) {
      if (newest.steps() - old.steps() < LIFETIMES * Long.lowestOneBit(old.steps())) kept.add(old);
    }
    kept.add(newest);
    return new Checkpoints<>(kept);
  }

  /** The newest checkpoint whose last event passes the test, which all older ones must pass too. */
  @Nullable Progress<S> newestWhere(Predicate<Metadata> isEarlyEnough) {
    for (int i = oldestFirst.size() - 1; i >= 0; i--) {
      if (isEarlyEnough.test(requireNonNull(oldestFirst.get(i).last()))) return oldestFirst.get(i);
    }
    return null;
  }

  Checkpoints<S> upTo(Progress<S> base) {
    return new Checkpoints<>(
        oldestFirst.stream().filter(checkpoint -> checkpoint.steps() <= base.steps()).toList());
  }
}
