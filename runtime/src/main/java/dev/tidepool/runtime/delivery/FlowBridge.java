package dev.tidepool.runtime.delivery;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Event;
import dev.tidepool.OffsetMap;
import dev.tidepool.Where;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Gives a feed the manners of {@link Flow}: one signal at a time, and none after the last. */
final class FlowBridge<E> implements EventFeed.Sink<E>, Flow.Subscription {
  private final Flow.Subscriber<? super Event<E>> subscriber;
  private @Nullable EventFeed<E> feed;
  private volatile boolean finished;

  private FlowBridge(Flow.Subscriber<? super Event<E>> subscriber) {
    this.subscriber = requireNonNull(subscriber);
  }

  static <E> void connect(
      Feeds feeds, Where<E> where, OffsetMap after, Flow.Subscriber<? super Event<E>> subscriber) {
    new FlowBridge<E>(subscriber).start(feeds, where, after);
  }

  private synchronized void start(Feeds feeds, Where<E> where, OffsetMap after) {
    CompletableFuture<Void> done;
    try {
      feed = feeds.open(where, after, this);
      done = feed.done();
    } catch (RuntimeException e) {
      done = CompletableFuture.failedFuture(e);
    }
    subscriber.onSubscribe(this);
    Replies.when(
        done,
        unused -> finish(subscriber::onComplete),
        error -> finish(() -> subscriber.onError(error)));
  }

  @Override
  public synchronized void accept(Event<E> event) {
    if (!finished) subscriber.onNext(event);
  }

  @Override
  public void request(long count) {
    if (feed != null) feed.request(count);
  }

  @Override
  public void cancel() {
    finished = true;
    if (feed != null) feed.close();
  }

  private synchronized void finish(Runnable lastSignal) {
    if (finished) return;
    finished = true;
    lastSignal.run();
  }
}
