package dev.tidepool.runtime.aql.plan;

/** The order in which a source gives its items. */
public enum Direction {
  ASCENDING,
  DESCENDING,
  /** None that a stage may count on: an array, {@code ORDER STREAM} or a subscription. */
  UNSORTED
}
