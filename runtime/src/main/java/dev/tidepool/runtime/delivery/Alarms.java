package dev.tidepool.runtime.delivery;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.runtime.horizon.Settled;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Wakes readers when the event that each waits for has settled. They are kept sorted, so an advance
 * of the horizon costs what it passes and not what waits.
 */
public final class Alarms {
  private final Settled settled;
  private final Map<Order, TreeSet<Alarm>> waiting = new EnumMap<>(Order.class);
  private final Runnable watcher = this::ring;
  private long made;

  public Alarms(Settled settled) {
    this.settled = settled;
    Comparator<Alarm> soonestFirst =
        Comparator.<Alarm>comparingLong(alarm -> alarm.rank)
            .thenComparingLong(alarm -> alarm.number);
    for (Order order : Order.values()) waiting.put(order, new TreeSet<>(soonestFirst));
  }

  /** The wake-up may run on any thread, so it must only pass the word on. */
  public synchronized Alarm newAlarm(Order order, Runnable wakeUp) {
    return new Alarm(order, made++, wakeUp);
  }

  private void ring() {
    var due = new ArrayList<Alarm>();
    synchronized (this) {
      Horizon horizon = settled.horizon();
      waiting.forEach(
          (order, alarms) -> {
            while (!alarms.isEmpty() && alarms.first().rank < horizon.rank(order))
              due.add(alarms.pollFirst());
          });
      if (waiting.values().stream().allMatch(Set::isEmpty)) settled.unwatch(watcher);
    }
    due.forEach(alarm -> alarm.wakeUp.run());
  }

  public final class Alarm {
    private final Order order;
    private final long number;
    private final Runnable wakeUp;
    private long rank;
    private boolean removed;

    private Alarm(Order order, long number, Runnable wakeUp) {
      this.order = order;
      this.number = number;
      this.wakeUp = wakeUp;
    }

    /** Rings once when the event has settled, and no longer for an earlier call. Null is never. */
    public void setFor(@Nullable Metadata event) {
      synchronized (Alarms.this) {
        Set<Alarm> alarms = requireNonNull(waiting.get(order));
        boolean wasSet = alarms.remove(this);
        if (event != null && !removed) {
          rank = order.rank(event);
          alarms.add(this);
          settled.watch(watcher);
        } else if (!wasSet) {
          return;
        }
      }
      // The horizon may have passed the event already.
      ring();
    }

    public void remove() {
      synchronized (Alarms.this) {
        removed = true;
      }
      setFor(null);
    }
  }
}
