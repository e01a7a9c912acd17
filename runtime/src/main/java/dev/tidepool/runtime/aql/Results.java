package dev.tidepool.runtime.aql;

/** A running query or subscription. It works only within {@link #next}, on the caller's thread. */
public interface Results {
  /**
   * Works until there is an item, or for a short slice. It never waits for events, but the
   * sub-queries of one input are not sliced and may take long. Call it from one thread at a time.
   * What goes wrong in the query or the store is a {@link Item.Diagnostic}, not an exception.
   */
  Step next();

  /** Whether it has sub-queries, so that one call of {@link #next} may take long. */
  default boolean mayTakeLong() {
    return false;
  }

  /**
   * Stops the work, also inside a call of {@link #next} that is under way, which then gives {@link
   * Step.Gap#ENDED}. Any thread may call it, any number of times. A subscription that is given up
   * before it has ended must be cancelled.
   */
  void cancel();
}
