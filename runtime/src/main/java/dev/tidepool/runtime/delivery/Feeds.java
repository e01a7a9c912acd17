package dev.tidepool.runtime.delivery;

import dev.tidepool.Event;
import dev.tidepool.OffsetMap;
import dev.tidepool.Where;
import dev.tidepool.runtime.host.Host;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.routing.Router;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Flow;
import java.util.function.Supplier;

/** A pond's open subscriptions to events. */
public final class Feeds {
  private final Host host;
  private final EventLog log;
  private final Router router;
  private final Set<Ongoing> open = new LinkedHashSet<>();
  private boolean closed;

  public Feeds(Host host, EventLog log, Router router) {
    this.host = host;
    this.log = log;
    this.router = router;
  }

  /** The feed delivers nothing until it is asked to. */
  public <E> EventFeed<E> open(Where<E> where, OffsetMap after, EventFeed.Sink<E> sink) {
    return keep(() -> new EventFeed<>(this, where, after, sink));
  }

  /**
   * Starts a feed that closes with the pond, unless it has had itself {@link #forget forgotten}.
   */
  public synchronized <F extends Ongoing> F keep(Supplier<F> start) {
    if (closed) throw Replies.pondClosed();
    F feed = start.get();
    open.add(feed);
    return feed;
  }

  public <E> Flow.Publisher<Event<E>> publisher(Where<E> where, OffsetMap after) {
    return subscriber -> FlowBridge.connect(this, where, after, subscriber);
  }

  public void close() {
    List<Ongoing> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(open);
    }
    all.forEach(Ongoing::close);
  }

  public synchronized void forget(Ongoing feed) {
    open.remove(feed);
  }

  public Host host() {
    return host;
  }

  EventLog log() {
    return log;
  }

  Router router() {
    return router;
  }
}
