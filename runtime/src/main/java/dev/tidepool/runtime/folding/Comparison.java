package dev.tidepool.runtime.folding;

import dev.tidepool.Event;
import dev.tidepool.TimeTravel;
import dev.tidepool.runtime.log.Cursor;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.Scan;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Folds an old history and a new one side by side, and notes where their effects differ. */
final class Comparison<S, E> {
  private final Subject<S, E> subject;
  private final Fold<S, E> before;
  private final Fold<S, E> after;
  private final List<Event<?>> late = new ArrayList<>();
  private final List<Event<?>> undone = new ArrayList<>();
  private final List<Event<?>> revived = new ArrayList<>();

  Comparison(Subject<S, E> subject, Progress<S> base, LogView oldLog, LogView newLog) {
    this.subject = subject;
    before = new Fold<>(subject, oldLog, base);
    after = new Fold<>(subject, newLog, base);
  }

  /** Every old event is also among the new ones. */
  TimeTravel<S> run(Scan scan, Pulse pulse) {
    Cursor oldEvents = before.log().read(scan);
    Cursor newEvents = after.log().read(scan);
    StoredEvent nextOld = oldEvents.next();
    for (StoredEvent event = newEvents.next(); event != null; event = newEvents.next()) {
      if (nextOld != null && subject.compare(nextOld.meta(), event.meta()) == 0) {
        stepBoth(event, pulse);
        nextOld = oldEvents.next();
      } else if (after.step(event, pulse) && nextOld != null) {
        note(late, event);
      }
    }
    return new TimeTravel<>(before.mark().state(), after.mark().state(), late, undone, revived);
  }

  private void stepBoth(StoredEvent event, Pulse pulse) {
    boolean had = hasEffect(before, event, pulse);
    boolean has = hasEffect(after, event, pulse);
    if (before.wasJustReset() && after.wasJustReset()) {
      List.of(late, undone, revived).forEach(List::clear);
    } else if (had != has) {
      note(had ? undone : revived, event);
    }
  }

  private boolean hasEffect(Fold<S, E> fold, StoredEvent event, Pulse pulse) {
    S old = fold.state();
    fold.step(event, pulse);
    return !Objects.equals(old, fold.state());
  }

  private void note(List<Event<?>> list, StoredEvent event) {
    subject.decoder().read(event).ifPresent(list::add);
  }
}
