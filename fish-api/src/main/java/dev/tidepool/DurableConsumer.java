package dev.tidepool;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.regex.Pattern;

/**
 * What one of the {@link Consumers} is given, and when.
 *
 * @param name under which the node keeps its cursor
 * @param order in which settled events are given; arrivals take no notice of it
 */
public record DurableConsumer<E>(
    String name,
    Where<E> where,
    Kind kind,
    Order order,
    boolean startsNow,
    boolean skipsUnreadable,
    Duration firstPause,
    Duration longestPause) {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

  public enum Kind {
    /** Each event as soon as the node has it, in an order that differs from node to node. */
    ARRIVALS,
    /** Each event once it is below the {@link Horizon}, in the same order on every node. */
    SETTLED
  }

  public DurableConsumer {
    requireNonNull(where);
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "\"%s\" cannot name a consumer. Use up to 100 letters, digits, '.', '_' and '-', with a letter or digit first."
              .formatted(name));
    }
    if (kind == Kind.ARRIVALS && order != Order.LOG) {
      throw new IllegalArgumentException(
          "Arrivals come as they come. For time order, use DurableConsumer.ofSettled.");
    }
    if (firstPause.toMillis() < 1
        || firstPause.compareTo(longestPause) > 0
        || longestPause.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException(
          "The pauses between retries must lie between a millisecond and a day, the first no longer than the longest. They are %s and %s."
              .formatted(firstPause, longestPause));
    }
  }

  public static <E> DurableConsumer<E> ofArrivals(String name, Where<E> where) {
    return of(name, where, Kind.ARRIVALS);
  }

  public static <E> DurableConsumer<E> ofSettled(String name, Where<E> where) {
    return of(name, where, Kind.SETTLED);
  }

  /** Log order is the default. */
  public DurableConsumer<E> in(Order newOrder) {
    return new DurableConsumer<>(
        name, where, kind, newOrder, startsNow, skipsUnreadable, firstPause, longestPause);
  }

  /**
   * At its very first start, it leaves out what it could be given at once. By default it begins
   * with the first event.
   */
  public DurableConsumer<E> startingNow() {
    return new DurableConsumer<>(
        name, where, kind, order, true, skipsUnreadable, firstPause, longestPause);
  }

  /**
   * Passes over events that do not decode, and counts them, as a twin does. By default it stops at
   * such an event and reports it, so that mended code can still be given it.
   */
  public DurableConsumer<E> skippingUnreadable() {
    return new DurableConsumer<>(
        name, where, kind, order, startsNow, true, firstPause, longestPause);
  }

  /** The pause doubles with each failure in a row: by default from 100 ms up to 30 s. */
  public DurableConsumer<E> retryingAfter(Duration first, Duration longest) {
    return new DurableConsumer<>(
        name, where, kind, order, startsNow, skipsUnreadable, first, longest);
  }

  private static <E> DurableConsumer<E> of(String name, Where<E> where, Kind kind) {
    return new DurableConsumer<>(
        name, where, kind, Order.LOG, false, false, Duration.ofMillis(100), Duration.ofSeconds(30));
  }
}
