package dev.tidepool.runtime.folding;

import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.TwinFailedException;
import dev.tidepool.TwinStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A fold as it stood after some event. It serves as a twin's head and as its checkpoints.
 *
 * @param stream with the lamport and the timestamp, the place of the last event taken in; null at
 *     the very start. The whole event would take more memory than most states.
 * @param steps how many events were taken in from the last reset on, whatever became of them
 * @param seal shows whether the state has since been changed in place
 */
public record Progress<S>(
    S state,
    @Nullable String stream,
    long lamport,
    long timestampMicros,
    long steps,
    Incidents incidents,
    long seal) {

  /**
   * What seldom changes from one step to the next.
   *
   * @param failure while there is one, the fold passes over all but reset events
   * @param passedOver the events that the failure kept from the reducer, its own included
   */
  public record Incidents(
      @Nullable Metadata lastReset,
      long skipped,
      List<TwinStatus.Skip> recentSkips,
      @Nullable TwinFailedException failure,
      long passedOver) {
    static final Incidents NONE = new Incidents(null, 0, List.of(), null, 0);
    private static final int RECENT = 10;

    static Incidents resetAt(Metadata event) {
      return new Incidents(event, 0, List.of(), null, 0);
    }

    Incidents skipping(Metadata event, String reason) {
      var recent =
          new ArrayList<>(
              recentSkips.subList(recentSkips.size() == RECENT ? 1 : 0, recentSkips.size()));
      recent.add(new TwinStatus.Skip(event, reason));
      return new Incidents(lastReset, skipped + 1, List.copyOf(recent), null, 0);
    }

    Incidents failing(TwinFailedException cause) {
      return new Incidents(lastReset, skipped, recentSkips, cause, passedOver + 1);
    }
  }

  public static <S> Progress<S> sealed(
      S state, @Nullable Metadata last, long steps, Incidents incidents) {
    long seal = StateDigest.ofMutableParts(state);
    return last == null
        ? new Progress<>(state, null, 0, 0, steps, incidents, seal)
        : new Progress<>(
            state, last.stream(), last.lamport(), last.timestampMicros(), steps, incidents, seal);
  }

  /** No event, but it sorts as the last one does. */
  public @Nullable Metadata last() {
    return stream == null
        ? null
        : new Metadata(lamport, stream, 0, timestampMicros, "", List.of(), null);
  }

  public @Nullable TwinFailedException failure() {
    return incidents.failure;
  }

  public S stateOrThrow() {
    if (incidents.failure != null) throw incidents.failure;
    return state;
  }

  TwinStatus<S> status(long timeTravels, boolean isSettled, Progress<S> settled, Horizon horizon) {
    long folded = steps - incidents.skipped - incidents.passedOver;
    return new TwinStatus<>(
        state,
        folded,
        incidents.skipped,
        incidents.recentSkips,
        timeTravels,
        Optional.ofNullable(failure()),
        isSettled,
        settled.failure() == null ? Optional.of(settled.state) : Optional.empty(),
        horizon);
  }

  void checkIntact(Species<S, ?> species) {
    if (StateDigest.ofMutableParts(state) != seal) throw species.refuse(state);
  }
}
