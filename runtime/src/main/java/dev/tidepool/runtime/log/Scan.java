package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import org.jspecify.annotations.Nullable;

/**
 * A sorted read.
 *
 * @param from the first position to consider
 * @param after the read begins just past this event, in its own direction
 */
public record Scan(
    Selection selection, Order order, boolean descending, long from, @Nullable Metadata after) {
  public static Scan of(Selection selection, Order order) {
    return new Scan(selection, order, false, 0, null);
  }

  public Scan arrivedFrom(long position) {
    return new Scan(selection, order, descending, position, after);
  }

  public Scan startingAfter(@Nullable Metadata event) {
    return new Scan(selection, order, descending, from, event);
  }

  public Scan backwards() {
    return new Scan(selection, order, true, from, after);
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

  long lastRank(Extent extent) {
    return descending ? ~extent.minRank(order) : extent.maxRank(order);
  }
}
