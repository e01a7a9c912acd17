package dev.tidepool.runtime.consumers;

import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.runtime.log.ArrivalCursor;
import dev.tidepool.runtime.log.Cursor;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.Scan;
import dev.tidepool.runtime.log.StoredEvent;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a consumer is owed, in passes over ever longer views of the log. A pass first takes
 * the arrivals that are owed at once: all of them, or for a consumer of settled events those that
 * belong before its last. It then goes on in order, up to the horizon.
 */
final class Backlog {
  private final Terms terms;
  private final Selection selection;
  private final Order order;
  private long position;
  private @Nullable Metadata last;
  private @Nullable Metadata waiting;
  private boolean begun;
  private @Nullable Cursor pass;

  Backlog(Terms terms, Selection selection, Place from) {
    this.terms = terms;
    this.selection = selection;
    order = terms.order();
    position = from.position();
    last = from.last();
    // Until the first pass has looked, anything after the last may be waiting.
    if (terms.isSettled()) waiting = last != null ? last : Scan.justBefore(Long.MIN_VALUE, order);
  }

  long position() {
    return position;
  }

  @Nullable Metadata last() {
    return last;
  }

  /** Between passes: no more is owed until this has settled, or until something arrives. */
  @Nullable Metadata waiting() {
    return waiting;
  }

  boolean isInPass() {
    return pass != null;
  }

  /**
   * Begins a pass.
   *
   * @param horizon read before the view was taken
   * @param firstUnread no selected event lies between the last pass and this position
   */
  void begin(Horizon horizon, LogView log, long firstUnread) {
    if (begun) position = Math.max(position, firstUnread);
    else if (terms.isSettled() && last == null) position = log.end();
    begun = true;
    pass = new Pass(horizon, log);
  }

  /** The next event that is owed, or null at the end of the pass. */
  @Nullable StoredEvent next() {
    StoredEvent event = pass == null ? null : pass.next();
    if (event == null) pass = null;
    return event;
  }

  private final class Pass implements Cursor {
    private final Horizon horizon;
    private final LogView log;
    private final ArrivalCursor arrivals;
    private @Nullable Cursor inOrder;

    Pass(Horizon horizon, LogView log) {
      this.horizon = horizon;
      this.log = log;
      arrivals = log.arrivals(selection, position);
    }

    @Override
    public @Nullable StoredEvent next() {
      if (inOrder == null) {
        StoredEvent arrival = nextArrival();
        position = arrivals.position();
        if (arrival != null || waiting == null || !horizon.covers(waiting, order)) return arrival;
        Scan scan = Scan.of(selection, order);
        inOrder =
            log.read(waiting.equals(last) ? scan.startingAfter(last) : scan.startingAt(waiting))
                .filter(event -> !log.isRepeat(event.meta(), selection, order));
      }
      StoredEvent event = inOrder.next();
      if (event != null && horizon.covers(event.meta(), order)) {
        last = event.meta();
        return event;
      }
      waiting = event == null ? null : event.meta();
      return null;
    }

    private @Nullable StoredEvent nextArrival() {
      for (StoredEvent event = arrivals.next(); event != null; event = arrivals.next()) {
        Metadata meta = event.meta();
        if (!terms.isSettled()) {
          if (!log.arrivedAsRepeat(meta, selection)) return event;
        } else if (last != null && order.compare(meta, last) < 0) {
          if (!log.isRepeat(meta, selection, order)) return event;
        } else if (waiting == null || order.compare(meta, waiting) < 0) {
          waiting = meta;
        }
      }
      return null;
    }
  }
}
