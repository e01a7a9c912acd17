package dev.tidepool;

import java.util.Comparator;

/** A total order of events that is the same on every node. */
public enum Order implements Comparator<Metadata> {
  /** By lamport, then stream. A cause always precedes its effect. */
  LOG,
  /** By timestamp, then as in {@link #LOG}. It trusts the authors' wall clocks. */
  TIME;

  /** The number that decides this order, but for ties. */
  public long rank(Metadata event) {
    return this == LOG ? event.lamport() : event.timestampMicros();
  }

  @Override
  public int compare(Metadata a, Metadata b) {
    if (rank(a) != rank(b)) return Long.compare(rank(a), rank(b));
    if (a.lamport() != b.lamport()) return Long.compare(a.lamport(), b.lamport());
    return a.stream().compareTo(b.stream());
  }
}
