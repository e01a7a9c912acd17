package dev.tidepool.runtime.twins;

import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.TwinFailedException;
import dev.tidepool.runtime.delivery.Replies;
import dev.tidepool.runtime.folding.Progress;
import dev.tidepool.runtime.folding.Pulse;
import dev.tidepool.runtime.folding.Subject;
import dev.tidepool.runtime.folding.Timeline;
import dev.tidepool.runtime.host.Mailbox;
import dev.tidepool.runtime.log.DamagedLogException;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.routing.Route;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A twin that is awake. Whatever the occasion, it does the same round: it pulls what is new from
 * the log, shows its followers the result, answers questions, and starts the next command.
 */
final class LiveTwin<S, E> extends Route
    implements Mailbox.Receiver<TwinMessage>, Watchdog.Watched {
  private static final Logger LOG = LoggerFactory.getLogger(LiveTwin.class);

  /** A long fold yields its thread after so many events. */
  private static final int EVENTS_PER_SLICE = 8_192;

  private static final long TO_THE_END = Long.MAX_VALUE;
  private static final long NEVER = -1;

  @SuppressWarnings("rawtypes") // A class literal has no type arguments.
  private static final AtomicIntegerFieldUpdater<LiveTwin> POLLED =
      AtomicIntegerFieldUpdater.newUpdater(LiveTwin.class, "polled");

  private enum Phase {
    NEW,
    LOADING,
    READY,
    COMMANDING
  }

  private final TwinRegistry<S, E> registry;
  private final Timeline<S, E> timeline;
  private final Clients<S> clients = new Clients<>();
  private volatile int polled;
  private volatile boolean owesAllFollowers;
  private volatile @Nullable Mailbox<TwinMessage> mailbox;

  private @Nullable CompletableFuture<Boolean> asleep;

  // Only the actor touches these.
  private @Nullable Pace pace;
  private Phase phase = Phase.NEW;
  private @Nullable Move move;
  private long lastShownAt = NEVER;
  private boolean travelledSinceShown;
  private boolean broken;

  private volatile boolean awaitsMending;

  /** An advance that is under way. */
  private final class Move {
    final Timeline<S, E>.Advance advance;

    /** It was read before the log reached the advance's end. */
    final Horizon horizon;

    private boolean keepsRead;

    Move(Timeline<S, E>.Advance advance, Horizon horizon) {
      this.advance = advance;
      this.horizon = horizon;
    }

    void pause() {
      keepsRead = registry.pausedReads().tryAcquire();
      if (!keepsRead) advance.travelLight();
    }

    void resume() {
      if (keepsRead) registry.pausedReads().release();
      keepsRead = false;
    }
  }

  LiveTwin(TwinRegistry<S, E> registry, Subject<S, E> subject) {
    super(subject.selection());
    this.registry = registry;
    timeline = new Timeline<>(subject);
  }

  void start() {
    habitat().router().add(this);
    mailbox = habitat().host().spawn(this);
    polled = 1;
    tell(TwinMessage.POLL);
  }

  Habitat habitat() {
    return registry.habitat();
  }

  Clients<S> clients() {
    return clients;
  }

  /** Returns false if the twin has gone to sleep. */
  boolean admit(Request<S, ?> request) {
    if (!clients.add(request)) return false;
    wake();
    return true;
  }

  /** A twin with a follower stays awake, unless the follower or the pond has been closed. */
  void admitForFollower(Request<S, ?> request) {
    if (!admit(request)) request.fail(Replies.pondClosed());
  }

  boolean follow(Follower<S> follower) {
    if (!clients.add(follower)) return false;
    wake();
    return true;
  }

  void unfollow(Follower<S> follower) {
    clients.remove(follower);
    habitat().idlers().add(this);
  }

  String id() {
    return timeline.subject().id();
  }

  Order order() {
    return timeline.subject().species().order();
  }

  /** Returns whether it has gone to sleep. */
  boolean sleepIfIdle(boolean evenIfUsed) {
    boolean idle = clients.retireIfIdle(evenIfUsed);
    if (idle) registry.putToSleep(this);
    return idle;
  }

  /** Call it only once the twin has retired, and takes no more clients. */
  synchronized CompletableFuture<Boolean> sleep() {
    if (asleep == null) {
      asleep = habitat().host().newFuture();
      tell(new TwinMessage.Sleep(asleep));
    }
    return asleep;
  }

  @Override
  protected void wake() {
    if (polled == 0 && POLLED.compareAndSet(this, 0, 1)) tell(TwinMessage.POLL);
  }

  /** For when followers may have to be shown something else, though nothing has arrived. */
  void showAgain() {
    owesAllFollowers = true;
    wake();
  }

  @Override
  public void hung(@Nullable Metadata event) {
    String what = event == null ? "is stuck in a command or in a state's own method" : "is stuck";
    TwinFailedException failure =
        timeline
            .subject()
            .failure(
                what,
                event,
                new TimeoutException(
                    "the call has not returned within "
                        + habitat().settings().reducerTimeout().toMillis()
                        + " ms"));
    LOG.error("{}", failure.getMessage());
    clients.hang(failure);
  }

  @Override
  public void returned() {
    clients.unhang();
    showAgain();
  }

  @Override
  public boolean receive(TwinMessage message) {
    if (move != null) move.resume();
    try (Watchdog.Watch watch = habitat().watchdog().watch(this)) {
      if (message instanceof TwinMessage.Sleep) {
        if (move == null && pace().owesSnapshotAtSleep(timeline))
          registry.snapshots().save(timeline);
      } else {
        note(message);
        if (phase == Phase.READY) makeRound(pullUpTo(message), watch);
      }
    } catch (Throwable thrown) { // Whatever it was, it concerns this twin alone.
      startOver(thrown);
    }

    if (message instanceof TwinMessage.Sleep sleep) sleep.asleep().complete(true);
    return !(message instanceof TwinMessage.Sleep);
  }

  private void note(TwinMessage message) {
    if (message instanceof TwinMessage.SnapshotLoaded loaded) {
      phase = Phase.READY;
      loaded.snapshot().ifPresent(snapshot -> registry.snapshots().restore(timeline, snapshot));
    } else if (message instanceof TwinMessage.CommandAnswered) {
      phase = Phase.READY;
    } else if (message instanceof TwinMessage.Rested) {
      pace().afterRest(timeline, habitat().log().view()).ifPresent(this::rest);
    } else {
      polled = 0;
      if (phase == Phase.NEW) loadSnapshotIfLong();
    }
  }

  /** So that a standing command sees its own effect before anything undoes it. */
  private static long pullUpTo(TwinMessage message) {
    return message instanceof TwinMessage.CommandAnswered answered
        ? answered.storedUpTo().orElse(TO_THE_END)
        : TO_THE_END;
  }

  private void loadSnapshotIfLong() {
    boolean isLong =
        habitat().log().view().hasAtLeast(Pace.SNAPSHOT_FROM_STEPS, timeline.subject().selection());
    phase = isLong ? Phase.LOADING : Phase.READY;
    if (!isLong) return;
    Replies.when(
        registry.snapshots().load(timeline.subject().id()),
        snapshot -> tell(new TwinMessage.SnapshotLoaded(snapshot)),
        error -> tell(new TwinMessage.SnapshotLoaded(Optional.empty())));
  }

  private void makeRound(long pullUpTo, Pulse pulse) {
    // Polls that came during a long fold went to its slices, so their news is still unread.
    if (move != null) wake();
    else move = planMove(pullUpTo, pulse);
    Move current = move;
    if (current != null) {
      Timeline<S, E>.Advance advance = current.advance;
      TwinFailedException known = timeline.head().failure();
      if (!advance.run(EVENTS_PER_SLICE, habitat().host().callbacks(), pulse)) {
        current.pause();
        wake();
        return;
      }
      move = null;
      timeline.settle(current.horizon);
      TwinFailedException failure = timeline.head().failure();
      if (failure != null && known == null) LOG.error(failure.getMessage(), failure.getCause());
      travelledSinceShown |= advance.isTimeTravel();
      pace().after(advance).ifPresent(this::rest);
      showFollowers(pulse);
    }
    answerQuestions(pulse);
    if (current != null) startCommand(pulse);
    if (pace().owesSnapshot(timeline, habitat().host().clock()))
      registry.snapshots().save(timeline);
    if (pace().isNeedless(timeline)) pace = null;
  }

  private Pace pace() {
    if (pace == null) pace = new Pace();
    return pace;
  }

  /** Returns null to put off a long replay, since more late events are likely to follow. */
  private @Nullable Move planMove(long pullUpTo, Pulse pulse) {
    long hint = habitat().router().takeFirstUnread(this);
    long firstUnread = broken ? 0 : hint;
    broken = false;
    Horizon horizon = habitat().settled().horizon();
    LogView log = habitat().log().view();
    if (firstUnread < log.end()) owesAllFollowers = true;
    if (pullUpTo < log.end()) {
      horizon = Horizon.NONE;
      log = log.before(pullUpTo);
      markUnread(pullUpTo);
      wake();
    }
    Timeline<S, E>.Advance planned = timeline.plan(log, firstUnread, pulse);
    if (!pace().putsOff(planned) || clients.isAnyUrgent()) return new Move(planned, horizon);
    markUnread(firstUnread);
    return null;
  }

  private void rest(Duration period) {
    habitat().host().schedule(period, () -> tell(new TwinMessage.Rested()));
  }

  /** Unless there is news for all, it stops after the newcomers. */
  private void showFollowers(Pulse pulse) {
    boolean all = owesAllFollowers;
    if (all) owesAllFollowers = false;
    for (Follower<S> follower = clients.newestFollower();
        follower != null && (all || !follower.greeted);
        follower = follower.older) {
      if (follower.position > timeline.position()) {
        owesAllFollowers = true;
        continue;
      }
      follower.greeted = true;
      Progress<S> progress = follower.pick(timeline, pulse);
      TwinFailedException failure = progress.failure();
      pulse.enter(null);
      if (failure != null) {
        follower.showFailure(failure);
      } else {
        if (travelledSinceShown && lastShownAt != NEVER)
          follower.travelled(lastShownAt, timeline.position());
        follower.show(progress.state());
      }
      pulse.leave();
    }
    if (timeline.head().failure() != null) return;
    lastShownAt = timeline.position();
    travelledSinceShown = false;
  }

  private void answerQuestions(Pulse pulse) {
    long position = timeline.position();
    for (Question<S, ?> question = clients.nextQuestion(position);
        question != null;
        question = clients.nextQuestion(position)) {
      question.answer(timeline, habitat().log().view(), pulse);
      clients.remove(question);
    }
  }

  private void startCommand(Pulse pulse) {
    CommandRequest<S> command = clients.nextCommand(timeline.position());
    if (command == null) return;
    CompletableFuture<Optional<LogWriter.Receipt>> write =
        command.attempt(timeline, habitat(), pulse);
    if (write == null) {
      clients.remove(command);
      wake();
      return;
    }
    phase = Phase.COMMANDING;
    Replies.when(
        write,
        receipt -> {
          receipt.ifPresent(
              stored -> {
                command.succeed(stored.events());
                clients.remove(command);
              });
          tell(
              new TwinMessage.CommandAnswered(
                  receipt
                      .map(stored -> OptionalLong.of(stored.end()))
                      .orElse(OptionalLong.empty())));
        },
        error -> {
          command.fail(error);
          clients.remove(command);
          tell(new TwinMessage.CommandAnswered(OptionalLong.empty()));
        });
  }

  /** The head is still good, so the next client or arrival makes the twin try again from there. */
  private void startOver(Throwable thrown) {
    move = null;
    broken = true;
    owesAllFollowers = true;
    if (thrown instanceof DamagedLogException damage) wakeWhenMended(damage);
    clients.fail(
        thrown instanceof TwinFailedException failure
            ? failure
            : timeline.subject().failure("failed", null, thrown));
  }

  private void wakeWhenMended(DamagedLogException damage) {
    if (awaitsMending || !clients.hasFollowers()) return;
    awaitsMending = true;
    damage.whenMended(
        () -> {
          awaitsMending = false;
          wake();
        });
  }

  private void tell(TwinMessage message) {
    Mailbox<TwinMessage> address = mailbox;
    if (address != null) address.tell(message);
  }
}
