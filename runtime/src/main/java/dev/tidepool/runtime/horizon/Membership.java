package dev.tidepool.runtime.horizon;

import dev.tidepool.Horizon;
import dev.tidepool.Order;
import dev.tidepool.SwarmStatus;
import dev.tidepool.SwarmStatus.FishReport;
import dev.tidepool.runtime.log.Commit;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.log.StreamEnd;
import dev.tidepool.runtime.store.BlockStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A node's part in the roster: it hears facts, makes its own promises, and moves the horizon.
 *
 * <p>It works in turns. A turn stores the roster with the node's new floor and the new horizon.
 * Only then does the promise go out and the horizon show, so both hold across a power cut. While no
 * event arrives and nothing waits, there are no turns.
 *
 * <p>Any thread may call it. It calls the writer and the horizon's watchers without its lock.
 */
public final class Membership implements LogWriter.Listener {
  /** Lets one turn serve what arrives together. */
  private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** What a turn stores, and tells once it is stored. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Turn(
      RosterRow row,
      byte[] bytes,
      boolean promises,
      boolean changesId,
      List<CompletableFuture<Boolean>> decisions) {}

  private final Ground on;
  private final boolean alone;
  private final Roster roster = new Roster();
  private final Self self;
  private final SafeTime safeTime;
  private final Urgency urgency;
  private final List<CompletableFuture<Boolean>> decisions = new ArrayList<>();
  private final AtomicLong contactChanges = new AtomicLong();
  private Horizon floor;
  private long highestLamport;
  private boolean followsTime;
  private boolean unsaved;
  private boolean inTurn;
  private boolean heldBack;
  private boolean closing;
  private final boolean takesTurns;
  private long turnAtNanos = Urgency.NEVER;
  private long notBeforeNanos = Long.MIN_VALUE;
  private volatile long lastChange;

  private volatile Runnable onNews = () -> {};

  public Membership(Ground on, Enrolment enrolment) {
    this.on = on;
    RosterRow stored = RosterRow.load(on.log(), roster, on.problems());
    long nowMicros = on.clock().wallMicros();
    self = new Self(on.log().identity(), enrolment, nowMicros, roster.member(on.log().nodeId()));
    for (String name : enrolment.expected())
      roster.learn(new Fact.Standing(name, true, 0, 0), null);
    alone = !enrolment.inSwarm() && roster.members().size() == 1 && roster.absentees().isEmpty();
    floor = stored.floor();
    highestLamport = on.log().highest(Order.LOG);
    safeTime = new SafeTime(on.clock(), alone ? nowMicros : floor.timeMicros());
    urgency = new Urgency(on.clock(), () -> roster.members().size());
    takesTurns = enrolment.keepsRoster();
    // Peers will not tell a stored request again.
    for (Member member : roster.members()) {
      if (member.promise != null) urgency.want(member.promise.awaitedMicros());
    }
    on.settled().advanceTo(stored.horizon());
    if ((alone || stored.alone()) && on.log().end() > 0) settleAllHeld();
    if (!alone) StreamEnd.in(on.log().offsets()).forEach(roster.authors::note);
    if (enrolment.readOnly()) on.writer().makeReadOnly();
    unsaved = alone != stored.alone();
    heldBack = !alone && !on.settled().hasBegun();
  }

  public Ground ground() {
    return on;
  }

  /** To be called before anything is published. */
  public void start() {
    on.writer().onCommit(this);
    on.clock().onChange(this::onClockChange);
    on.problems().onCondition(this::restate);
    if (!floor.equals(Horizon.NONE)) {
      var unused = on.writer().stayAbove(floor);
    }
    if (!alone) followTime();
    // At once: peers must hear of this node with the first facts that it passes on, and the next
    // run must know whether this one was alone.
    takeTurn();
  }

  /**
   * From now on, time is promised. A node that is alone waits for this call, since a promise made
   * on a wrong clock binds its timestamps.
   */
  public synchronized void followTime() {
    if (followsTime) return;
    followsTime = true;
    if (on.log().end() > 0) urgency.want(on.log().highest(Order.TIME) + 1);
    promiseSoon();
  }

  /** Asks all members to promise up to a time that this node's clock has reached. */
  public synchronized void await(long micros) {
    followTime();
    // An earlier request stands, unless the clock has since been set back behind it.
    self.awaitedMicros = Math.max(micros, Math.min(self.awaitedMicros, on.clock().wallMicros()));
    urgency.want(micros);
    promiseSoon();
  }

  @Override
  public void committed(long firstPosition, Commit events) {
    synchronized (this) {
      highestLamport = Math.max(highestLamport, events.highest(Order.LOG));
      if (!alone) events.ends().forEach(roster.authors::note);
      if (followsTime) {
        urgency.want(events.highest(Order.TIME) + 1);
        promiseSoon();
      }
    }
    if (alone) settleAllHeld();
  }

  /** Takes in what a peer has told, all at once. */
  public synchronized void hear(List<Fact> facts, Object source) {
    int members = roster.members().size();
    for (Fact fact : facts) {
      Fact.Promise before =
          fact instanceof Fact.Promise ? roster.member(fact.subject()).promise : null;
      if (!learn(fact, source)) continue;
      if (fact instanceof Fact.Promise promise) onPromise(promise, before);
      else unsaved = true;
      if (fact instanceof Fact.Statement statement && self.isImpersonatedBy(statement)) {
        self.outdo(statement);
        if (fact instanceof Fact.Promise promise) floor = floor.max(promise.floor());
        urgency.raise();
      }
    }
    unsaved |= roster.members().size() > members;
    if (!facts.isEmpty()) turnSoon();
  }

  /** Facts for a peer, and the number of the last change among them. */
  public record News(List<Fact> facts, long lastChange) {}

  public synchronized News newsAfter(long change, Object listener) {
    return new News(roster.changesAfter(change, listener), lastChange);
  }

  public long lastChange() {
    return lastChange;
  }

  /** Has a short task run after each change. */
  public void onNews(Runnable task) {
    onNews = task;
  }

  /** Grows whenever the {@link #contacts} may have changed. */
  public long contactChanges() {
    return contactChanges.get();
  }

  public synchronized List<Contact> contacts() {
    return roster.contacts();
  }

  public synchronized void describeLinks(List<String> addresses, List<String> nodeIds) {
    if (addresses.equals(self.addresses) && nodeIds.equals(self.links)) return;
    self.addresses = addresses;
    self.links = nodeIds;
    restate();
  }

  public synchronized void describeFish(List<FishReport> fish) {
    self.fish = List.copyOf(fish);
    restate();
  }

  /**
   * Keeps the node from promising and settling, while it knows that it lacks events which nobody's
   * promise covers: its own after a restore, or those of the swarm that it has yet to find.
   */
  public synchronized void holdBack(boolean holds) {
    if (heldBack && !holds) turnSoon();
    heldBack = holds;
  }

  /**
   * All members as status shows them, given how many of this node's events each linked one lacks.
   */
  public synchronized List<SwarmStatus.Member> members(Map<String, Long> lags) {
    var needed = new Horizon(on.log().end() == 0 ? 0 : highestLamport + 1, urgency.overdueMicros());
    if (alone) roster.member(on.log().nodeId()).promised = on.settled().horizon();
    return new RosterReport(roster, on, self.traits(on.clock(), on.problems()), needed, lags)
        .members();
  }

  /** Retires or reinstates a member. The future completes once that is on disk. */
  public synchronized CompletableFuture<Boolean> decide(
      SwarmStatus.Member member, boolean retired) {
    learn(roster.decisionOn(member, retired), null);
    unsaved = true;
    turnSoon();
    var saved = new CompletableFuture<Boolean>();
    decisions.add(saved);
    return saved;
  }

  /** Takes the last turn, if one is due. The writer must still be open. */
  public void close() {
    boolean due;
    synchronized (this) {
      due = turnAtNanos != Urgency.NEVER;
      closing = true;
    }
    if (due) takeTurn();
  }

  private void onPromise(Fact.Promise promise, Fact.@Nullable Promise before) {
    // A newcomer's events must not fall below what settled before it came.
    highestLamport = Math.max(highestLamport, promise.floor().lamport() - 1);
    if (before == null) keepUpWith(promise.floor().timeMicros());
    boolean asks =
        promise.awaitedMicros() > floor.timeMicros()
            && (before == null || before.awaitedMicros() != promise.awaitedMicros());
    if (asks) urgency.want(promise.awaitedMicros());
    if (asks || promise.floor().lamport() > floor.lamport()) urgency.raise();
  }

  /** A stranger's wrong clock must not pin this node's timestamps, so it is not followed far. */
  private void keepUpWith(long micros) {
    if (micros <= floor.timeMicros()
        || micros > on.clock().wallMicros() + SwarmClock.TOLERANCE_MICROS) return;
    floor = new Horizon(floor.lamport(), micros);
    urgency.raise();
  }

  private synchronized void onClockChange() {
    if (urgency.wantsMoreThan(floor)) urgency.raise();
    turnSoon();
  }

  private synchronized void restate() {
    if (!alone) turnSoon();
  }

  private boolean learn(Fact fact, @Nullable Object source) {
    if (!roster.learn(fact, source)) return false;
    lastChange = roster.lastChange();
    if (!(fact instanceof Fact.Promise)) contactChanges.incrementAndGet();
    if (source == null) onNews.run();
    return true;
  }

  private void settleAllHeld() {
    long lamport;
    synchronized (this) {
      lamport = highestLamport + 1;
    }
    on.settled().advanceTo(new Horizon(lamport, Long.MIN_VALUE));
  }

  private void promiseSoon() {
    urgency.raise();
    turnSoon();
  }

  private void turnSoon() {
    turnAt(on.clock().monotonicNanos() + GATHER_NANOS);
  }

  private void turnAt(long nanos) {
    long atNanos = Math.max(nanos, notBeforeNanos);
    if (atNanos >= turnAtNanos || closing || !takesTurns) return;
    turnAtNanos = atNanos;
    on.timer()
        .accept(
            Duration.ofNanos(Math.max(0, atNanos - on.clock().monotonicNanos())),
            () -> onAlarm(atNanos));
  }

  private void onAlarm(long atNanos) {
    synchronized (this) {
      if (turnAtNanos != atNanos || closing) return;
      turnAtNanos = Urgency.NEVER;
      if (inTurn) turnSoon();
    }
    takeTurn();
  }

  private void takeTurn() {
    Turn turn = planTurn();
    if (turn == null) return;
    CompletableFuture<?> renamed =
        turn.changesId
            ? on.writer().takeNewId(on.random())
            : CompletableFuture.completedFuture(true);
    var unused =
        renamed
            .thenCompose(
                done ->
                    on.writer()
                        .stayAbove(turn.row.floor())
                        .thenCombine(
                            on.writer().keep(BlockStore.Shelf.ROSTER, 0, turn.bytes),
                            (end, kept) -> end))
            .whenComplete(
                (end, failure) -> {
                  if (failure == null) finish(turn, end);
                  else fail(turn, failure);
                });
  }

  private synchronized @Nullable Turn planTurn() {
    if (inTurn || !takesTurns) return null;
    stateProfile();
    boolean changesId = self.isClone();
    boolean promises =
        changesId
            || (!heldBack
                && urgency.dueNanos() != Urgency.NEVER
                && (closing || urgency.dueNanos() <= on.clock().monotonicNanos()));
    if (promises) {
      floor = floor.max(new Horizon(highestLamport + 1, safeTime.micros(hasNobodyToAsk())));
      urgency.promised(floor);
      roster.recountRetired().forEach(standing -> learn(standing, null));
    }
    if (!heldBack) turnAt(urgency.dueNanos());
    Horizon shown = on.settled().horizon();
    Horizon allowed = alone ? floor : roster.horizon(on.log().nodeId(), floor);
    boolean settles = alone || (roster.members().size() > 1 && !heldBack && !changesId);
    var row = new RosterRow(settles ? shown.max(allowed) : shown, floor, alone);
    if (!promises && !unsaved && row.horizon().equals(shown)) return null;
    var turn = new Turn(row, row.encode(roster), promises, changesId, List.copyOf(decisions));
    decisions.clear();
    unsaved = false;
    inTurn = true;
    return turn;
  }

  /** Whether no peer is there to confirm the clock, and none is waited for. */
  private boolean hasNobodyToAsk() {
    return alone || (!on.clock().hasPeers() && roster.hasOnlyWriter(on.log().nodeId()));
  }

  private void stateProfile() {
    Fact.Profile profile = self.newProfile(self.traits(on.clock(), on.problems()));
    if (profile != null) learn(profile, null);
  }

  private void finish(Turn turn, long ownEnd) {
    synchronized (this) {
      inTurn = false;
      if (turn.changesId) {
        self.tookNewId();
        stateProfile();
        unsaved = true;
        turnSoon();
        on.problems()
            .accept(
                "This node's folder is a copy of another running node's, so it has taken the new id "
                    + on.log().nodeId()
                    + ".");
      }
      if (turn.promises) {
        learn(self.promise(ownEnd, roster.authors, turn.row.floor(), on.log().end()), null);
        roster.member(on.log().nodeId()).count(roster.authors);
      }
    }
    on.settled().advanceTo(turn.row.horizon());
    turn.decisions.forEach(saved -> saved.complete(true));
  }

  /** The disk has its own ways to be reported. Until it takes the row, nothing more settles. */
  private void fail(Turn turn, Throwable failure) {
    synchronized (this) {
      inTurn = false;
      unsaved = true;
      if (turn.promises) urgency.raise();
      notBeforeNanos = on.clock().monotonicNanos() + RETRY_NANOS;
      turnSoon();
    }
    turn.decisions.forEach(saved -> saved.completeExceptionally(failure));
  }
}
