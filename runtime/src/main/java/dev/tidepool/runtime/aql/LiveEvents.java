package dev.tidepool.runtime.aql;

import dev.tidepool.Metadata;
import dev.tidepool.OffsetMap;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.runtime.aql.plan.Scope;
import dev.tidepool.runtime.aql.plan.Signal;
import dev.tidepool.runtime.aql.plan.Source;
import dev.tidepool.runtime.delivery.Bookmark;
import dev.tidepool.runtime.log.Cursor;
import dev.tidepool.runtime.log.DamagedLogException;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.Scan;
import dev.tidepool.runtime.log.StoredEvent;
import org.jspecify.annotations.Nullable;

/** A subscription's source: the stored matches, then each burst of new ones, in log order. */
final class LiveEvents extends Source {
  enum Mode {
    /** Of events that share a key, the one that reached this node first. */
    AS_THEY_ARRIVE,
    /** The first in log order, and never an event before one already given. */
    MONOTONIC
  }

  /** Ends a monotonic subscription. */
  static final class OutOfOrder extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Metadata event;

    OutOfOrder(Metadata event) {
      super(null, null, false, false);
      this.event = event;
    }

    Metadata event() {
      return event;
    }
  }

  private final Bookmark bookmark;
  private final Scope scope;
  private final Scan scan;
  private final OffsetMap lowerBound;
  private final Mode mode;
  private final boolean keepsRepeats;
  private @Nullable Cursor burst;
  private @Nullable Metadata latest;

  LiveEvents(
      Bookmark bookmark,
      Scope scope,
      Selection selection,
      OffsetMap lowerBound,
      Mode mode,
      boolean keepsRepeats) {
    this.bookmark = bookmark;
    this.scope = scope;
    this.scan = Scan.of(selection, Order.LOG);
    this.lowerBound = lowerBound;
    this.mode = mode;
    this.keepsRepeats = keepsRepeats;
    if (mode == Mode.MONOTONIC) {
      StoredEvent seen = counted(scan.backwards(), OffsetMap.EMPTY, lowerBound).next();
      latest = seen == null ? null : seen.meta();
    }
    burst = read(0);
  }

  @Override
  public Signal next() {
    if (burst == null) {
      if (isStopped()) return Signal.Mark.END;
      if (bookmark.isAllRead()) return Signal.Mark.IDLE;
      burst = read(bookmark.advance());
    }
    if (bookmark.awaitsMending()) return Signal.Mark.IDLE;
    StoredEvent event;
    try {
      event = isStopped() ? null : burst.next();
    } catch (DamagedLogException damage) {
      bookmark.awaitMending(damage);
      return new Signal.Warning("The subscription waits. " + damage.getMessage());
    }
    if (event == null) {
      burst = null;
      return Signal.Mark.FLUSH;
    }
    if (mode == Mode.MONOTONIC) {
      if (latest != null && Order.LOG.compare(event.meta(), latest) < 0)
        throw new OutOfOrder(event.meta());
      latest = event.meta();
    }
    return rowOf(event, scope);
  }

  private Cursor read(long from) {
    if (keepsRepeats || mode == Mode.MONOTONIC)
      return counted(scan.arrivedFrom(from), lowerBound, null);
    LogView view = view();
    return view.read(scan.arrivedFrom(from), lowerBound)
        .filter(event -> !view.arrivedAsRepeat(event.meta(), scan.selection()));
  }

  private Cursor counted(Scan part, OffsetMap after, @Nullable OffsetMap upTo) {
    return keepsRepeats ? view().read(part, after, upTo) : view().readCounted(part, after, upTo);
  }

  private LogView view() {
    return bookmark.view().checking(scope.budget()::check);
  }
}
