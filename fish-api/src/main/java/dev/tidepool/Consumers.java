package dev.tidepool;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A node's durable consumers, for exports and side effects:
 *
 * <pre>{@code
 * pond.consumers().start(DurableConsumer.ofSettled("erp", ORDER), delivery ->
 *     erp.book(delivery.id(), delivery.event().payload()));
 * }</pre>
 *
 * <p>Each event is delivered at least once. A crash or a restored backup may repeat some, under the
 * same {@link Delivery#id}; a time travel repeats none.
 */
public interface Consumers {
  /**
   * Takes deliveries one at a time, and may block. Returning confirms one. If it throws, it is
   * given the same again after a pause, for as long as it takes.
   */
  @FunctionalInterface
  interface Handler<T> {
    void handle(T delivered) throws Exception;
  }

  /**
   * Runs the consumer from where it last stopped, until the subscription or the pond is closed.
   *
   * @throws IllegalStateException if it is running already, or its cursor is damaged
   * @throws IllegalArgumentException if its name was used for another selection, kind or order
   */
  default <E> Subscription start(
      DurableConsumer<E> consumer, Handler<? super Delivery<E>> handler) {
    requireNonNull(handler);
    return startInBatches(consumer, 1, batch -> handler.handle(batch.get(0)));
  }

  /**
   * The same, with as many deliveries at once as are ready, up to a limit. A batch is never empty,
   * never waits to fill, and is confirmed or repeated as a whole.
   */
  <E> Subscription startInBatches(
      DurableConsumer<E> consumer, int maxEvents, Handler<? super List<Delivery<E>>> handler);

  /** Every consumer that has a cursor on this node, running or not, by name. */
  List<ConsumerStatus> list();

  /**
   * Forgets a consumer's cursor, so that the name starts afresh.
   *
   * @return whether there was one, once it is gone from the disk
   * @throws IllegalStateException if it is running
   */
  CompletableFuture<Boolean> delete(String name);
}
