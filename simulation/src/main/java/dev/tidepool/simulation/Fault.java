package dev.tidepool.simulation;

/** What a simulation does to a swarm. It counts each time that one really happens. */
public enum Fault {
  /** A partition that cut at least one connection. */
  PARTITION,
  /** A message held back on a connection, with all those behind it. */
  DELAY,
  /** A message lost by chance. Those lost to a partition are not counted. */
  DROP,
  REPEAT,
  /** A message that arrived after one that was sent later. */
  REORDER,
  RESTART,
  POWER_CUT,
  /** A disk replaced by a copy of one, or by an empty one. */
  RESTORE,
  CLOCK_SKEW
}
