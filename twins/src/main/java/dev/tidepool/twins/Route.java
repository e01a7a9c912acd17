package dev.tidepool.twins;

import static java.util.Objects.requireNonNull;

import dev.tidepool.twins.Case.Step;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An immutable list of steps, sorted by time. It is a balanced tree that shares all but one path
 * with the route it grew from: copying a list for each step would make a long route quadratic.
 */
final class Route extends AbstractList<Step> {
  private static final Route EMPTY = new Route(null);

  /** Neither side of a branch is more than this many times as heavy as the other. */
  private static final int MAX_IMBALANCE = 3;

  private record Branch(@Nullable Branch earlier, Step step, @Nullable Branch later, int size) {}

  private final @Nullable Branch root;

  private Route(@Nullable Branch root) {
    this.root = root;
  }

  static Route of(List<Step> steps) {
    if (steps instanceof Route route) return route;
    Route route = EMPTY;
    for (Step step : steps) route = route.with(step);
    return route;
  }

  /** The step goes after all others of its time. */
  Route with(Step step) {
    return new Route(inserted(root, step));
  }

  @Override
  public int size() {
    return sizeOf(root);
  }

  @Override
  public Step get(int index) {
    int remaining = Objects.checkIndex(index, size());
    Branch branch = requireNonNull(root);
    while (remaining != sizeOf(branch.earlier)) {
      boolean later = remaining > sizeOf(branch.earlier);
      if (later) remaining -= sizeOf(branch.earlier) + 1;
      branch = requireNonNull(later ? branch.later : branch.earlier);
    }
    return branch.step;
  }

  /** Twins compare each state with the last, so the sizes are tried first. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof List<?> list && list.size() == size() && super.equals(list);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }

  private static Branch inserted(@Nullable Branch into, Step step) {
    if (into == null) return joined(null, step, null);
    return step.time().isBefore(into.step.time())
        ? balanced(inserted(into.earlier, step), into.step, into.later)
        : balanced(into.earlier, into.step, inserted(into.later, step));
  }

  private static Branch balanced(@Nullable Branch earlier, Step step, @Nullable Branch later) {
    if (later != null && weight(later) > MAX_IMBALANCE * weight(earlier)) {
      Branch inner = later.earlier;
      return inner == null || weight(inner) < 2 * weight(later.later)
          ? joined(joined(earlier, step, inner), later.step, later.later)
          : joined(
              joined(earlier, step, inner.earlier),
              inner.step,
              joined(inner.later, later.step, later.later));
    }
    if (earlier != null && weight(earlier) > MAX_IMBALANCE * weight(later)) {
      Branch inner = earlier.later;
      return inner == null || weight(inner) < 2 * weight(earlier.earlier)
          ? joined(earlier.earlier, earlier.step, joined(inner, step, later))
          : joined(
              joined(earlier.earlier, earlier.step, inner.earlier),
              inner.step,
              joined(inner.later, step, later));
    }
    return joined(earlier, step, later);
  }

  private static Branch joined(@Nullable Branch earlier, Step step, @Nullable Branch later) {
    return new Branch(earlier, step, later, sizeOf(earlier) + 1 + sizeOf(later));
  }

  private static long weight(@Nullable Branch branch) {
    return sizeOf(branch) + 1L;
  }

  private static int sizeOf(@Nullable Branch branch) {
    return branch == null ? 0 : branch.size;
  }
}
