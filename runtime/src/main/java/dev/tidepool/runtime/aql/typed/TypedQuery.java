package dev.tidepool.runtime.aql.typed;

import dev.tidepool.Answer;
import dev.tidepool.Aql;
import dev.tidepool.Subscription;
import dev.tidepool.runtime.aql.Engine;
import dev.tidepool.runtime.aql.Item;
import dev.tidepool.runtime.aql.Request;
import dev.tidepool.runtime.aql.Results;
import dev.tidepool.runtime.aql.Step;
import dev.tidepool.runtime.delivery.Feeds;
import dev.tidepool.runtime.delivery.Ongoing;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Runs an {@link Aql} on the engine. */
public final class TypedQuery<T> {
  private final Engine engine;
  private final Request request;
  private final AnswerReader<T> reader;

  public TypedQuery(Engine engine, Aql<T> query, String appId) {
    this.engine = engine;
    request =
        new Request(
            query.text(), appId, query.lowerBound(), query.upperBound(), false, query.parameters());
    reader = new AnswerReader<>(query.type());
  }

  public Stream<Answer<T>> answers() {
    Results results = engine.queryWithoutOffsets(request);
    var answers =
        new Spliterators.AbstractSpliterator<Answer<T>>(Long.MAX_VALUE, Spliterator.ORDERED) {
          @Override
          public boolean tryAdvance(Consumer<? super Answer<T>> action) {
            for (Step step = results.next(); step != Step.Gap.ENDED; step = results.next()) {
              if (step instanceof Item item && !(item instanceof Item.Offsets)) {
                action.accept(reader.read(item));
                return true;
              }
            }
            return false;
          }
        };
    return StreamSupport.stream(answers, false).onClose(results::cancel);
  }

  public Subscription subscribe(Feeds feeds, Consumer<? super Answer<T>> consumer) {
    var feed = new Feed(feeds, consumer);
    try {
      feeds.keep(() -> feed);
    } catch (IllegalStateException closed) {
      feed.close();
      throw closed;
    }
    feed.start();
    return feed;
  }

  private final class Feed extends Ongoing {
    private static final int ITEMS_PER_TURN = 1_024;

    private final Feeds feeds;
    private final Consumer<? super Answer<T>> consumer;
    private final Results results;
    private volatile boolean started;

    Feed(Feeds feeds, Consumer<? super Answer<T>> consumer) {
      super(feeds.host());
      this.feeds = feeds;
      this.consumer = consumer;
      results = engine.subscribe(request, this::signal);
    }

    void start() {
      started = true;
      signal();
    }

    @Override
    protected void takeTurn() {
      if (!started) return;
      for (int i = 0; i < ITEMS_PER_TURN; i++) {
        Step step = results.next();
        if (step == Step.Gap.ENDED) close();
        if (step == Step.Gap.IDLE || hasEnded()) return;
        if (!(step instanceof Item item)) break;
        consumer.accept(reader.read(item));
      }
      signal();
    }

    @Override
    protected void release() {
      results.cancel();
      feeds.forget(this);
    }
  }
}
