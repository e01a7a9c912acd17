package dev.tidepool.runtime.folding;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.TimeTravel;
import dev.tidepool.TwinStatus;
import dev.tidepool.runtime.log.Cursor;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.Scan;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A twin's state through time. Its head is always the plain fold of the selected events before one
 * position of the log. An {@link Advance} moves it to a later position: straight on if the arrivals
 * sort after the head, and otherwise from the last checkpoint before the earliest of them.
 *
 * <p>Every method may throw a {@link TwinFailedException} for a state that was changed in place.
 */
public final class Timeline<S, E> {
  private final Subject<S, E> subject;
  private Checkpoints<S> checkpoints = Checkpoints.none();
  private Progress<S> head;
  private long position;
  private long timeTravels;
  private boolean underWay;
  private Horizon horizon = Horizon.NONE;
  private @Nullable Lookback<S> lastSettled;
  private @Nullable Lookback<S> lastAsked;

  public Timeline(Subject<S, E> subject) {
    this.subject = subject;
    head = start();
  }

  public Subject<S, E> subject() {
    return subject;
  }

  public Progress<S> head() {
    subject.species().checkNotRefused();
    return head;
  }

  public long position() {
    return position;
  }

  public TwinStatus<S> status(LogView log, Pulse pulse) {
    return statusOf(head(), log, pulse);
  }

  /** Takes note of a horizon that was read before the log reached the head's position. */
  public void settle(Horizon reached) {
    horizon = horizon.max(reached);
  }

  /** The fold of the events below the horizon. */
  public Progress<S> settled(LogView log, Pulse pulse) {
    lastSettled = lookBack(log, settledLimit(), lastSettled, pulse);
    return lastSettled.progress();
  }

  /** The event that the last {@link #settled} state stopped at, if it is short of the head. */
  public @Nullable Metadata nextToSettle() {
    return lastSettled == null ? null : lastSettled.next();
  }

  /** A choice among the checkpoints and then the head, oldest first. */
  public List<Progress<S>> milestones(UnaryOperator<List<Progress<S>>> choose) {
    var all = new ArrayList<>(checkpoints.oldestFirst());
    all.removeIf(checkpoint -> checkpoint.steps() == head.steps());
    all.add(head());
    List<Progress<S>> chosen = choose.apply(all);
    chosen.forEach(milestone -> milestone.checkIntact(subject.species()));
    return chosen;
  }

  /** Starts from saved milestones. The first advance rolls back any that late events outdated. */
  public void restore(List<Progress<S>> milestones, long savedPosition) {
    checkpoints = new Checkpoints<>(milestones);
    head = milestones.get(milestones.size() - 1);
    position = savedPosition;
  }

  /**
   * Plans the way to the end of the log, and changes nothing yet.
   *
   * @param firstUnread no selected event lies between the head's position and this one
   */
  public Advance plan(LogView log, long firstUnread, Pulse pulse) {
    if (!underWay) return planWaking(log, pulse);
    Cursor arrivals = arrivals(log, firstUnread);
    StoredEvent first = firstThatCounts(log, arrivals);
    if (first == null || !isLate(first.meta()))
      return new Advance(log, head, first, arrivals, false);
    Progress<S> base = baseBefore(first.meta());
    Cursor replay = log.read(scanAfter(log, base, null, pulse));
    return new Advance(log, base, replay.next(), replay, true);
  }

  /** Whether an unread event from this position on would cause a time travel. */
  public boolean hasLateArrivals(LogView log, long from) {
    StoredEvent first = firstThatCounts(log, arrivals(log, from));
    return first != null && isLate(first.meta());
  }

  public S stateAt(LogView log, Metadata event, Pulse pulse) {
    return progressAt(log, event, pulse).stateOrThrow();
  }

  /** The status just after the last selected event whose lamport is at most the given one. */
  public TwinStatus<S> statusAt(LogView log, long lamport, Pulse pulse) {
    var limit = new Metadata(lamport, "\uffff", 0, 0, "", List.of(), null);
    Scan newestFirst = Scan.of(subject.selection(), Order.LOG).backwards().startingAt(limit);
    StoredEvent last = log.before(position).read(newestFirst).next();
    return statusOf(last == null ? start() : progressAt(log, last.meta(), pulse), log, pulse);
  }

  private TwinStatus<S> statusOf(Progress<S> progress, LogView log, Pulse pulse) {
    boolean isSettled = subject.isWithin(progress, settledLimit());
    return progress.status(
        timeTravels, isSettled, isSettled ? progress : settled(log, pulse), horizon);
  }

  private Metadata settledLimit() {
    Order order = subject.species().order();
    return Scan.justBefore(horizon.rank(order), order);
  }

  private Progress<S> progressAt(LogView log, Metadata event, Pulse pulse) {
    lastAsked = lookBack(log, event, lastAsked, pulse);
    return lastAsked.progress();
  }

  /** Folds up to the limit, from a checkpoint or from an earlier answer, whichever is nearer. */
  private Lookback<S> lookBack(
      LogView log, Metadata limit, @Nullable Lookback<S> earlier, Pulse pulse) {
    if (subject.isWithin(head(), limit)) return new Lookback<>(checked(head), position, null);
    LogView known = log.before(position);
    Progress<S> base = checkpoints.newestWhere(last -> subject.compare(last, limit) <= 0);
    Lookback<S> kept = earlier == null ? null : earlier.in(known, subject);
    if (kept != null && subject.isWithin(kept.progress(), limit)) {
      Metadata next = kept.next();
      if (next != null && subject.compare(next, limit) > 0) {
        kept.progress().checkIntact(subject.species());
        return kept;
      }
      if (base == null || !subject.isWithin(kept.progress(), requireNonNull(base.last())))
        base = kept.progress();
    }
    base = checked(base);
    var fold = new Fold<>(subject, known, base);
    Cursor events = known.read(scanAfter(known, base, limit, pulse));
    StoredEvent event = events.next();
    for (; event != null && subject.compare(event.meta(), limit) <= 0; event = events.next())
      fold.step(event, pulse);
    return new Lookback<>(fold.mark(), position, event == null ? null : event.meta());
  }

  /** How the history before one past position differs from that before a later one. */
  public TimeTravel<S> explain(LogView log, long from, long to, Pulse pulse) {
    Metadata earliest =
        requireNonNull(log.before(position).read(subject.scan().arrivedFrom(from)).next()).meta();
    Progress<S> base = baseBefore(earliest);
    Scan scan = scanAfter(log.before(from), base, earliest, pulse);
    return new Comparison<>(subject, base, log.before(from), log.before(to)).run(scan, pulse);
  }

  private Advance planWaking(LogView log, Pulse pulse) {
    StoredEvent first = head.last() == null ? null : firstThatCounts(log, arrivals(log, position));
    Progress<S> base = first != null && isLate(first.meta()) ? baseBefore(first.meta()) : head;
    Cursor events = log.read(scanAfter(log, base, null, pulse));
    return new Advance(log, base, events.next(), events, false);
  }

  private Cursor arrivals(LogView log, long from) {
    return log.read(subject.scan().arrivedFrom(Math.max(position, from)));
  }

  private @Nullable StoredEvent firstThatCounts(LogView log, Cursor arrivals) {
    Metadata reset = head.incidents().lastReset();
    for (StoredEvent event = arrivals.next(); event != null; event = arrivals.next()) {
      Metadata meta = event.meta();
      // Before a reset, an event matters only by taking the key of one that does.
      boolean forgotten = reset != null && subject.compare(meta, reset) < 0 && !log.sharesKey(meta);
      if (!forgotten && !subject.isRepeat(log, meta)) return event;
    }
    return null;
  }

  private boolean isLate(Metadata event) {
    Metadata last = head.last();
    return last != null && subject.compare(event, last) < 0;
  }

  private Progress<S> baseBefore(Metadata event) {
    return checked(checkpoints.newestWhere(last -> subject.compare(last, event) < 0));
  }

  private Progress<S> checked(@Nullable Progress<S> checkpoint) {
    head().checkIntact(subject.species());
    if (checkpoint == null) return start();
    checkpoint.checkIntact(subject.species());
    return checkpoint;
  }

  private Progress<S> start() {
    return Progress.sealed(subject.initialState(), null, 0, Progress.Incidents.NONE);
  }

  /** Reads on from the base, or from the last reset between there and the given event. */
  private Scan scanAfter(LogView log, Progress<S> base, @Nullable Metadata upTo, Pulse pulse) {
    Metadata reset = Resets.last(subject, log, base.last(), upTo, pulse);
    return reset == null
        ? subject.scan().startingAfter(base.last())
        : subject.scan().startingAt(reset);
  }

  /** A move of the head that is under way. The head stays where it was until the move is whole. */
  public final class Advance {
    private final long end;
    private final long depth;
    private final Fold<S, E> fold;
    private Cursor rest;
    private final boolean travels;
    private @Nullable StoredEvent next;
    private Checkpoints<S> trail;
    private long folded;

    private Advance(
        LogView log, Progress<S> base, @Nullable StoredEvent first, Cursor rest, boolean travels) {
      this.end = log.end();
      this.depth = head.steps() - base.steps();
      this.trail = depth == 0 ? checkpoints : checkpoints.upTo(base);
      this.fold = new Fold<>(subject, log, base);
      this.next = first;
      this.rest = rest;
      this.travels = travels;
    }

    public boolean isTimeTravel() {
      return travels;
    }

    /** How many steps it takes back. */
    public long depth() {
      return depth;
    }

    public long folded() {
      return folded;
    }

    /** Lets go of the events that it has read ahead. They are read again when it goes on. */
    public void travelLight() {
      Scan onward = subject.scan().startingAfter(requireNonNull(next).meta());
      rest =
          () -> {
            rest = fold.log().read(onward);
            return rest.next();
          };
    }

    /**
     * Folds at most so many events, and returns whether the head has moved.
     *
     * @param helpers decodes ahead of a long fold, where it has a thread to spare
     */
    public boolean run(int maxEvents, Executor helpers, Pulse pulse) {
      long limit = folded + maxEvents;
      for (Chunk<E> chunk = readChunk(maxEvents); chunk != null; ) {
        Chunk<E> following = readChunk(limit - folded - chunk.size());
        if (following != null) helpers.execute(following);
        for (int i = 0; i < chunk.size(); i++) step(chunk.event(i), chunk.takePayload(i), pulse);
        chunk = following;
      }
      if (next != null) return false;
      if (folded > 0) head = fold.mark();
      checkpoints = trail;
      if (travels) timeTravels++;
      position = end;
      underWay = true;
      return true;
    }

    private @Nullable Chunk<E> readChunk(long room) {
      if (next == null || room == 0) return null;
      var events = new ArrayList<StoredEvent>();
      for (int bytes = 0;
          next != null && events.size() < room && bytes < Chunk.MAX_BYTES;
          next = rest.next()) {
        events.add(next);
        bytes += next.payload().length + Chunk.BYTES_PER_EVENT;
      }
      return new Chunk<>(events, subject.decoder());
    }

    private void step(StoredEvent event, @Nullable E decoded, Pulse pulse) {
      folded++;
      if (!fold.step(event, decoded, pulse)) return;
      if (fold.wasJustReset()) trail = Checkpoints.none();
      if (fold.steps() % Checkpoints.SPACING == 0) trail = trail.with(fold.mark());
    }
  }
}
