package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sorted read.
 *
 * @param from the first position to consider
 * @param start where the read begins, in its own direction
 */
public record Scan(
    Selection selection,
    Order order,
    boolean descending,
    long from,
    @Nullable Metadata start,
    boolean includesStart) {
  public static Scan of(Selection selection, Order order) {
    return new Scan(selection, order, false, 0, null, false);
  }

  /** No event, but a place in the order: after all of a lower rank, and before all others. */
  public static Metadata justBefore(long rank, Order order) {
    return new Metadata(order == Order.LOG ? rank : -1, "", 0, rank, "", List.of(), null);
  }

  public Scan arrivedFrom(long position) {
    return new Scan(selection, order, descending, position, start, includesStart);
  }

  public Scan startingAfter(@Nullable Metadata event) {
    return new Scan(selection, order, descending, from, event, false);
  }

  public Scan startingAt(Metadata event) {
    return new Scan(selection, order, descending, from, event, true);
  }

  public Scan backwards() {
    return new Scan(selection, order, true, from, start, includesStart);
  }

  boolean reaches(Metadata event) {
    return start == null || compare(event, start) >= (includesStart ? 0 : 1);
  }

  boolean reaches(Extent extent) {
    return start == null || lastRank(extent) >= rank(start);
  }

  int compare(Metadata a, Metadata b) {
    return descending ? order.compare(b, a) : order.compare(a, b);
  }

  /** Rises along the read, whichever way it goes. */
  long rank(Metadata event) {
    return descending ? ~order.rank(event) : order.rank(event);
  }

  long firstRank(Extent extent) {
    return descending ? ~extent.maxRank(order) : extent.minRank(order);
  }

  private long lastRank(Extent extent) {
    return descending ? ~extent.minRank(order) : extent.maxRank(order);
  }
}
