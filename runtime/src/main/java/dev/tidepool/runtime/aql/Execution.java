package dev.tidepool.runtime.aql;

import dev.tidepool.OffsetMap;
import dev.tidepool.runtime.aql.plan.AbortException;
import dev.tidepool.runtime.aql.plan.Budget;
import dev.tidepool.runtime.aql.plan.Pipe;
import dev.tidepool.runtime.aql.plan.Signal;
import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.store.StorageException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what comes out of a pipeline into items, and whatever it throws into a last one. */
final class Execution implements Results {
  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

  private final BooleanSupplier nodeClosed;
  private final boolean hasSubQueries;
  private final Budget budget = new Budget(this::mustStop);
  private Supplier<Pipe> opener = () -> () -> Signal.Mark.END;
  private @Nullable Pipe pipe;
  private @Nullable OffsetMap unsentOffsets;
  private volatile Runnable release = () -> {};
  private volatile boolean ended;

  Execution(BooleanSupplier nodeClosed, boolean hasSubQueries) {
    this.nodeClosed = nodeClosed;
    this.hasSubQueries = hasSubQueries;
  }

  @Override
  public boolean mayTakeLong() {
    return hasSubQueries;
  }

  Budget budget() {
    return budget;
  }

  /** The pipeline is opened by the first {@link #next}, and its first flush sends the offsets. */
  Execution running(Supplier<Pipe> newOpener, OffsetMap offsets) {
    opener = newOpener;
    unsentOffsets = offsets;
    return this;
  }

  /** The action may run more than once. */
  void onEnd(Runnable action) {
    release = action;
  }

  @Override
  public Step next() {
    Step step = step();
    return step == null ? Step.Gap.BUSY : step;
  }

  @Override
  public void cancel() {
    ended = true;
    release.run();
  }

  /** As {@link #next}, but null at the end of a live burst. */
  @Nullable Step step() {
    try {
      budget.check();
      if (pipe == null) pipe = opener.get();
      return stepFor(pipe.next());
    } catch (LiveEvents.OutOfOrder e) {
      return last(new Item.TimeTravel(e.event()));
    } catch (AbortException | EvaluationException | StorageException e) {
      return failure(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      if (!mustStop()) LOG.error("A query has failed.", e);
      return failure("The query has failed: " + e);
    }
  }

  private @Nullable Step stepFor(Signal signal) {
    if (signal instanceof Signal.Row row) {
      return new Item.Result(row.input().value(), row.input().origin(), row.retracted(), null);
    }
    if (signal instanceof Signal.Warning warning)
      return new Item.Diagnostic(false, warning.message());
    return switch ((Signal.Mark) signal) {
      case BUSY -> Step.Gap.BUSY;
      case IDLE -> Step.Gap.IDLE;
      case END -> last(Step.Gap.ENDED);
      case FLUSH -> takeOffsets();
    };
  }

  private @Nullable Step takeOffsets() {
    OffsetMap offsets = unsentOffsets;
    unsentOffsets = null;
    return offsets == null ? null : new Item.Offsets(offsets);
  }

  private Step failure(String problem) {
    return last(
        new Item.Diagnostic(true, nodeClosed.getAsBoolean() ? "The node has closed." : problem));
  }

  private Step last(Step step) {
    if (ended) return Step.Gap.ENDED;
    cancel();
    return step;
  }

  private boolean mustStop() {
    return ended || nodeClosed.getAsBoolean();
  }
}
