package dev.tidepool;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One node: its log, and the twins that fold it. Nothing here waits for the network.
 *
 * <p>All methods are safe to call from any thread. Callbacks, and code chained to the returned
 * futures, may block: the pond adds threads, so that the log and the twins go on.
 */
public interface Pond extends AutoCloseable {
  /** The most that one event may take: its encoded payload, tags and idempotency key. */
  int MAX_EVENT_BYTES = 1 << 20;

  /** The most that the events of one batch may take together. */
  int MAX_BATCH_BYTES = 16 << 20;

  int MAX_BATCH_EVENTS = 100_000;

  /** The most tags that the events of one batch may carry together. */
  int MAX_BATCH_TAGS = 2_000_000;

  /**
   * 43 characters, which stay with the data folder. Only a copy that meets its running original
   * takes a new id.
   */
  String nodeId();

  /**
   * Stores all of the events or none, and every node takes them in together. The future completes
   * once they are synced to disk and visible to queries and twins. Publishes from one thread are
   * stored in the order of the calls. A caller that outruns the disk is slowed down.
   *
   * @throws IllegalArgumentException if a payload cannot be encoded or a limit is passed
   * @throws IllegalStateException if the pond is closed or read-only
   */
  CompletableFuture<List<Metadata>> publish(List<NewEvent> batch);

  /** Publishes a batch of one. */
  CompletableFuture<Metadata> publish(NewEvent event);

  default <E> CompletableFuture<Metadata> publish(Tags<E> tags, E payload) {
    return publish(tags.event(payload));
  }

  /** All that this node holds now. */
  OffsetMap offsets();

  /**
   * The matching events that the node holds now, read lazily. As in a twin, an event that does not
   * decode is left out, and of those that share an idempotency key only the first counts.
   */
  <E> Stream<Event<E>> query(Query<E> query);

  default <E> Stream<Event<E>> query(Where<E> where) {
    return query(Query.of(where));
  }

  /**
   * The results and warnings of an AQL query over what the node holds now, worked out lazily.
   * Closing the stream, from any thread, stops the work. The stream throws a {@link
   * QueryFailedException} if the query cannot go on.
   *
   * @throws AqlException if the query is refused
   */
  <T> Stream<Answer<T>> answers(Aql<T> query);

  /** The values of the {@link #answers}. A warning is thrown as a {@link QueryFailedException}. */
  default <T> Stream<T> query(Aql<T> query) {
    return answers(query).map(Answer::orElseThrow);
  }

  /**
   * Hands a consumer the answers for the stored events, {@link Answer.CaughtUp}, and then those for
   * each arrival, one at a time and at its own pace. It is done when a {@code LIMIT} is full.
   *
   * @throws AqlException if the query is refused
   */
  <T> Subscription subscribe(Aql<T> query, Consumer<? super Answer<T>> consumer);

  /**
   * The stored matches in log order, then new ones as they arrive, each once. The log is read only
   * as far as a subscriber has asked. Of events that share an idempotency key, the one that reached
   * this node first is delivered. It completes when the pond closes.
   */
  <E> Flow.Publisher<Event<E>> events(Where<E> where, OffsetMap after);

  /**
   * Hands the {@link #events} to a consumer one at a time, at its own pace. If it throws, the
   * subscription ends with that error.
   */
  <E> Subscription subscribe(Where<E> where, OffsetMap after, Consumer<? super Event<E>> consumer);

  default <E> Subscription subscribe(Where<E> where, Consumer<? super Event<E>> consumer) {
    return subscribe(where, OffsetMap.EMPTY, consumer);
  }

  /**
   * Registering the same fish again gives the same twins.
   *
   * @throws IllegalArgumentException if another fish is registered under its name
   */
  <S> Twins<S> register(Fish<S, ?> fish);

  /** For exports and side effects that must miss nothing, also across restarts. */
  Consumers consumers();

  /** The other nodes, and what is final. */
  Swarm swarm();

  /** Stores what was published, ends all subscriptions and fails the requests still open. */
  @Override
  void close();
}
