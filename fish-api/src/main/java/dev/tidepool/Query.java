package dev.tidepool;

import org.jspecify.annotations.Nullable;

/**
 * A selection with bounds and a direction.
 *
 * @param lowerBound events within it are left out
 * @param upperBound only events within it are read; null for all that the node holds
 */
public record Query<E>(
    Where<E> where,
    OffsetMap lowerBound,
    @Nullable OffsetMap upperBound,
    Order order,
    boolean descending) {

  public static <E> Query<E> of(Where<E> where) {
    return new Query<>(where, OffsetMap.EMPTY, null, Order.LOG, false);
  }

  public Query<E> after(OffsetMap offsets) {
    return new Query<>(where, offsets, upperBound, order, descending);
  }

  public Query<E> upTo(OffsetMap offsets) {
    return new Query<>(where, lowerBound, offsets, order, descending);
  }

  public Query<E> in(Order newOrder) {
    return new Query<>(where, lowerBound, upperBound, newOrder, descending);
  }

  public Query<E> newestFirst() {
    return new Query<>(where, lowerBound, upperBound, order, true);
  }
}
