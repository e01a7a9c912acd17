package dev.tidepool.runtime.aql;

/** What {@link Results#next} gives: an item, or the reason why there is none. */
public sealed interface Step permits Item, Step.Gap {
  enum Gap implements Step {
    /** A slice of work gave no item. Flush or let others run, then ask again: no wake-up comes. */
    BUSY,
    /** A subscription has read all there is. Ask again after its wake-up. */
    IDLE,
    /** Nothing more will come: it has finished, failed or been cancelled. */
    ENDED
  }
}
