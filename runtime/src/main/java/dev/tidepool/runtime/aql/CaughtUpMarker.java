package dev.tidepool.runtime.aql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sets {@code caughtUp} in a monotonic subscription. A live result is held back until it is known
 * whether it is the last of its burst.
 */
final class CaughtUpMarker implements Results {
  /** Further warnings overtake the held result, so that they cannot fill the memory. */
  private static final int MAX_HELD_WARNINGS = 1_000;

  private final Execution execution;
  private final Deque<Step> ready = new ArrayDeque<>();
  private final List<Step> warningsAfterHeld = new ArrayList<>();
  private Item.@Nullable Result held;
  private boolean live;
  private volatile boolean cancelled;

  CaughtUpMarker(Execution execution) {
    this.execution = execution;
  }

  @Override
  public Step next() {
    while (ready.isEmpty()) take(execution.step());
    return cancelled ? Step.Gap.ENDED : ready.remove();
  }

  @Override
  public void cancel() {
    cancelled = true;
    execution.cancel();
  }

  private void take(@Nullable Step step) {
    if (step == null) {
      release(true);
    } else if (step instanceof Item.Result result) {
      release(false);
      held = result;
      if (!live) release(false);
    } else if (step instanceof Item.Diagnostic diagnostic && !diagnostic.isError()) {
      boolean waits = held != null && warningsAfterHeld.size() < MAX_HELD_WARNINGS;
      (waits ? warningsAfterHeld : ready).add(step);
    } else {
      if (step != Step.Gap.BUSY) release(false);
      live |= step instanceof Item.Offsets;
      ready.add(step);
    }
  }

  private void release(boolean caughtUp) {
    if (held == null) return;
    ready.add(new Item.Result(held.value(), held.origin(), held.retracted(), caughtUp));
    ready.addAll(warningsAfterHeld);
    warningsAfterHeld.clear();
    held = null;
  }
}
