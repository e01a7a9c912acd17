package dev.tidepool.runtime.delivery;

import dev.tidepool.Event;
import dev.tidepool.OffsetMap;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.Where;
import dev.tidepool.runtime.codec.Decoder;
import dev.tidepool.runtime.log.Cursor;
import dev.tidepool.runtime.log.DamagedLogException;
import dev.tidepool.runtime.log.Scan;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.Optional;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One subscriber's way through the log: the stored matches in order, and then each arrival. */
public final class EventFeed<E> extends Ongoing implements Flow.Subscription {
  private static final Logger LOG = LoggerFactory.getLogger(EventFeed.class);
  private static final int EVENTS_PER_TURN = 1_024;

  private final Feeds feeds;
  private final Selection selection;
  private final Decoder<E> decoder;
  private final OffsetMap lowerBound;
  private final Sink<E> sink;
  private final Bookmark bookmark;
  private final AtomicLong demand = new AtomicLong();
  private @Nullable Cursor cursor;
  private boolean live;

  /** Its methods are called one at a time. */
  public interface Sink<E> {
    void accept(Event<E> event);

    /** All that was stored at the start has been delivered. */
    default void caughtUp() {}
  }

  EventFeed(Feeds feeds, Where<E> where, OffsetMap lowerBound, Sink<E> sink) {
    super(feeds.host());
    this.feeds = feeds;
    this.selection = where.selection();
    this.decoder = Decoder.of(where, feeds.log().identity());
    this.lowerBound = lowerBound;
    this.sink = sink;
    bookmark = new Bookmark(feeds.log(), feeds.router(), selection, this::signal);
  }

  @Override
  public void request(long count) {
    if (count <= 0) {
      fail(
          new IllegalArgumentException(
              "A subscriber must request a positive number of events, not " + count + "."));
      return;
    }
    demand.accumulateAndGet(count, (a, b) -> a + b < 0 ? Long.MAX_VALUE : a + b);
    signal();
  }

  @Override
  public void cancel() {
    close();
  }

  @Override
  protected void takeTurn() {
    if (demand.get() == 0 || bookmark.awaitsMending()) return;
    Cursor events = cursor != null ? cursor : open().filter(this::counts);
    cursor = events;
    for (int i = 0; i < EVENTS_PER_TURN && demand.get() > 0 && !hasEnded(); i++) {
      StoredEvent event;
      try {
        event = events.next();
      } catch (DamagedLogException damage) {
        LOG.warn("A subscription waits. {}", damage.getMessage());
        bookmark.awaitMending(damage);
        return;
      }
      if (event == null) {
        finishCursor();
        return;
      }
      deliver(event);
    }
    signal();
  }

  @Override
  protected void release() {
    bookmark.remove();
    feeds.forget(this);
  }

  private Cursor open() {
    if (!live) return bookmark.view().read(Scan.of(selection, Order.LOG), lowerBound);
    long from = bookmark.advance();
    return bookmark
        .view()
        .arrivals(selection, from)
        .filter(event -> !lowerBound.contains(event.meta()));
  }

  private void finishCursor() {
    cursor = null;
    if (!live) sink.caughtUp();
    live = true;
    // Its wake-up may have gone to a turn that only carried on with the old cursor.
    if (!bookmark.isAllRead()) signal();
  }

  private boolean counts(StoredEvent event) {
    return !bookmark.view().arrivedAsRepeat(event.meta(), selection);
  }

  private void deliver(StoredEvent stored) {
    Optional<Event<E>> event = decoder.read(stored);
    if (event.isEmpty()) return;
    demand.decrementAndGet();
    sink.accept(event.get());
  }
}
