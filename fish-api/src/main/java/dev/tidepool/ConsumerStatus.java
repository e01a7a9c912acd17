package dev.tidepool;

import java.time.Instant;
import java.util.Optional;

/**
 * How one of the {@link Consumers} is getting on.
 *
 * @param selection as a tag expression
 * @param delivered how many events it has confirmed since its cursor was made
 * @param lag how many selected events it has yet to confirm, settled or not. Counting stops at
 *     {@link #MAX_LAG}, and at a damaged part of the log
 * @param skipped how many it passed over because they did not decode
 * @param failure why it is not getting on, while that lasts
 */
public record ConsumerStatus(
    String name,
    DurableConsumer.Kind kind,
    Order order,
    String selection,
    boolean running,
    long delivered,
    long lag,
    long skipped,
    Optional<TwinStatus.Skip> lastSkip,
    Optional<Failure> failure) {
  public static final long MAX_LAG = 100_000;

  /**
   * A run of failed attempts.
   *
   * @param error that of the latest
   */
  public record Failure(String error, long attempts, Instant since) {}
}
