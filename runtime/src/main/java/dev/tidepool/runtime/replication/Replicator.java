package dev.tidepool.runtime.replication;

import static java.util.Objects.requireNonNull;

import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.horizon.Contact;
import dev.tidepool.runtime.horizon.Fact;
import dev.tidepool.runtime.horizon.Ground;
import dev.tidepool.runtime.horizon.LinkMap;
import dev.tidepool.runtime.horizon.Membership;
import dev.tidepool.runtime.horizon.SwarmClock;
import dev.tidepool.runtime.log.EventBlock;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.StreamEnd;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps a node's log and roster in step with those at the other ends of its links.
 *
 * <p>Each peer tells what it holds: in a survey when the link comes up, and as news from then on.
 * The receiver asks one peer for each stream ({@link Sources}), which then sends what it holds or
 * comes to hold, unasked. When all is said, nothing is sent and no timer runs.
 *
 * <p>One thread drives it. That calls {@link #work} after each call as a listener, when it has been
 * woken, and at {@link #deadlineNanos} and {@link #searchAtNanos}, each time until it returns
 * false.
 */
public final class Replicator implements Transport.Listener, Transport.Directory, SwarmView {
  /** The deadline of a node that has nothing to wait for. */
  public static final long NEVER = Channel.NEVER;

  private static final int MAX_OWN_ADDRESSES = 3;

  private final EventLog log;
  private final SwarmClock clock;
  private final Membership membership;
  private final Joining joining;
  private final Runnable wake;
  private final Consumer<String> problems;

  // In the order in which the links came up, so that a simulation repeats exactly.
  private final Map<Transport.Link, Peer> peers = new LinkedHashMap<>();
  private final Queue<List<StreamEnd>> commits = new ConcurrentLinkedQueue<>();
  private final Catalogue catalogue = new Catalogue();
  private final Traffic traffic = new Traffic();
  private final SyncRounds rounds = new SyncRounds(catalogue, this::tellNews);
  private final Intake intake;
  private final Sources sources;
  private final Repair repair;
  private final ClockWatch clocks;
  private final Overlay overlay;
  private final Introduction introduction;
  private String ownStream;
  private List<String> ownAddresses = List.of();
  private long plannedFor = -1;
  private boolean holdsBack;

  /**
   * @param wake is called on any thread, and only arranges for a call of {@link #work}
   */
  public Replicator(Membership membership, Joining joining, Runnable wake) {
    Ground on = membership.ground();
    this.membership = membership;
    this.joining = joining;
    this.wake = wake;
    log = on.log();
    clock = on.clock();
    problems = on.problems();
    intake = new Intake(on.writer(), wake);
    sources = new Sources(log, peers.values());
    repair = new Repair(on, peers.values(), wake);
    clocks = new ClockWatch(clock);
    overlay = new Overlay(joining, on.random());
    introduction = new Introduction(joining.named(), on);
    holdsBack = !introduction.isMade();
    membership.holdBack(holdsBack);
    ownStream = log.ownStream();
    membership.onNews(wake);
    on.writer()
        .onCommit(
            (position, events) -> {
              commits.add(events.ends());
              wake.run();
            });
    StreamEnd.in(log.offsets()).forEach(catalogue::note);
  }

  @Override
  public synchronized void onUp(Transport.Link link) {
    noteCommits();
    var peer = new Peer(link, log, clock, traffic);
    peers.put(link, peer);
    greet(peer);
    peer.send(catalogue.opening());
  }

  @Override
  public synchronized void onMessage(Transport.Link link, byte[] message) {
    Peer peer = peers.get(link);
    if (peer == null || peer.abandoned) return;
    try {
      peer.channel.onPacket(message, clock.monotonicNanos());
    } catch (RuntimeException e) {
      abandon(peer, e);
    }
  }

  @Override
  public synchronized void onDown(Transport.Link link) {
    Peer gone = peers.remove(link);
    if (gone == null) return;
    forget(gone);
    // Another link to the same node may be left.
    for (Peer peer : peers.values()) followAuthor(peer);
  }

  /** Does a slice of what there is to do, and tells whether there may be more. */
  public synchronized boolean work() {
    long nowNanos = clock.monotonicNanos();
    noteStored(nowNanos);
    noteNewId();
    boolean progress = false;
    for (Peer peer : peers.values()) progress |= guarded(peer, () -> receive(peer, nowNanos));
    sources.review(nowNanos);
    hearFacts();
    rounds.work();
    repair.work();
    clocks.work();
    planLinks(nowNanos);
    for (Peer peer : peers.values()) progress |= guarded(peer, () -> supply(peer, nowNanos));
    return progress;
  }

  /** When {@link #work} is next due on the monotonic clock, or {@link #NEVER}. */
  public synchronized long deadlineNanos() {
    long deadline = Math.min(intake.deadlineNanos(), sources.deadlineNanos());
    for (Peer peer : peers.values()) {
      if (peer.abandoned) continue;
      deadline = Math.min(deadline, peer.channel.deadlineNanos());
      if (peer.channel.isReady()) deadline = Math.min(deadline, peer.newsletter.dueNanos());
    }
    return deadline;
  }

  /**
   * The same for the search for members that are out of reach, which goes on for as long as they
   * are.
   */
  public synchronized long searchAtNanos() {
    return overlay.deadlineNanos();
  }

  @Override
  public synchronized Set<String> addressesToDial() {
    return overlay.addressesToDial();
  }

  @Override
  public boolean isNamed(String address) {
    return joining.named().contains(address);
  }

  @Override
  public synchronized void discovered(String nodeId, String address) {
    overlay.onDiscovered(nodeId, address);
    plannedFor = -1;
    wake.run();
  }

  @Override
  public synchronized List<Neighbour> neighbours() {
    noteCommits();
    var linked = new LinkedHashMap<String, Neighbour>();
    for (Peer peer : greeted()) {
      linked.putIfAbsent(
          peer.nodeId(),
          new Neighbour(
              peer.nodeId(),
              peer.link.peer(),
              clocks.roundTripTo(peer),
              peer.lagBehind(catalogue)));
    }
    return List.copyOf(linked.values());
  }

  @Override
  public synchronized Map<String, Long> missing() {
    noteCommits();
    var missing = new TreeMap<String, Long>();
    for (Peer peer : peers.values()) {
      for (StreamEnd ahead : peer.ahead(catalogue))
        missing.merge(ahead.stream(), ahead.end() - catalogue.endOf(ahead.stream()), Math::max);
    }
    return missing;
  }

  @Override
  public Traffic traffic() {
    return traffic;
  }

  @Override
  public synchronized CompletableFuture<Boolean> sync() {
    wake.run();
    return rounds.begin();
  }

  private boolean receive(Peer peer, long nowNanos) {
    Message message = intake.hasRoomFor(peer) ? peer.take(nowNanos) : null;
    if (message == null) return false;
    if (peer.isThisNode) return true;
    if (message instanceof Message.Hello hello) onHello(peer, hello);
    else if (peer.hello() == null)
      throw new DamagedDataException("a message came before the hello");
    else if (message instanceof Message.Events events) onEvents(peer, events, nowNanos);
    else if (message instanceof Message.News news) onNews(peer, news, nowNanos);
    else if (message instanceof Message.Want want) peer.feed.onWant(want);
    else if (message instanceof Message.Survey survey) onSurvey(peer, survey, nowNanos);
    else if (message instanceof Message.Expand expand) peer.send(catalogue.survey(expand.ranges()));
    else if (message instanceof Message.Ping ping) clocks.onPing(peer, ping);
    else if (message instanceof Message.Pong pong) clocks.onPong(peer, pong);
    else if (message instanceof Message.Sync sync) rounds.onSync(peer, sync);
    else if (message instanceof Message.Synced synced) rounds.onSynced(peer, synced);
    else if (message instanceof Message.Withheld withheld) onWithheld(peer, withheld, nowNanos);
    else if (message instanceof Message.Fetch fetch) repair.onFetch(peer, fetch);
    else if (message instanceof Message.Fetched fetched) repair.onFetched(peer, fetched);
    return true;
  }

  private boolean supply(Peer peer, long nowNanos) {
    if (!peer.newWants.isEmpty()) {
      peer.send(new Message.Want(peer.newWants));
      peer.newWants.clear();
    }
    boolean newsIsDue = peer.newsletter.isDue(membership, nowNanos);
    // Events first, since they are what a live observer waits for.
    boolean ready = peer.channel.isReady();
    List<EventBlock> events = ready ? peer.feed.next() : List.of();
    if (!events.isEmpty()) peer.send(new Message.Events(events));
    Message.Withheld withheld = peer.feed.newsOfDamage();
    if (withheld != null) peer.send(withheld);
    if (ready && newsIsDue) tellNews(peer);
    peer.channel.flush(nowNanos);
    return !events.isEmpty() || withheld != null || (!ready && peer.channel.isReady());
  }

  private void tellNews(Peer peer) {
    noteCommits();
    peer.newsletter.send(peer, catalogue, membership, clock.monotonicNanos());
  }

  private void onHello(Peer peer, Message.Hello hello) {
    plannedFor = -1;

    if (hello.stream().equals(ownStream)) {
      String dialled = peer.link.dialled();
      if (dialled != null) {
        overlay.onOwnAddress(dialled);
        introduction.onMet(peer.link, false);
      }
      // The answering end keeps the channel going, until the other has learnt whom it has reached.
      peer.isThisNode = true;
      peer.abandoned = dialled != null;
      if (peer.abandoned) peer.link.close();
      return;
    }
    clocks.onLost(peer);
    peer.onHello(hello);
    clocks.onHello(peer);
    rounds.onHello(peer);
    followAuthor(peer);
  }

  private void onSurvey(Peer peer, Message.Survey survey, long nowNanos) {
    noteEnds(peer, survey.ends(), nowNanos);
    List<Catalogue.Range> differing = catalogue.differingFrom(survey.summaries());
    if (!differing.isEmpty()) {
      peer.send(new Message.Expand(differing));
      return;
    }
    // All streams are asked for at once, so that history comes in the order in which it was stored.
    peer.surveyed = true;
    peer.ahead(catalogue).forEach(offer -> sources.onOffer(offer, nowNanos));
    followAuthor(peer);
  }

  private void onNews(Peer peer, Message.News news, long nowNanos) {
    noteEnds(peer, news.ends(), nowNanos);
    clocks.onNews(peer);
    peer.unheard.addAll(news.facts());
  }

  private void noteEnds(Peer peer, List<StreamEnd> ends, long nowNanos) {
    for (StreamEnd held : ends) {
      peer.noteHeld(held);
      peer.unheard.noteHeld(held);
      if (peer.surveyed) sources.onOffer(held, nowNanos);
      // It takes this node to hold the same until it is told otherwise.
      else if (held.end() > catalogue.endOf(held.stream()))
        peer.newsletter.add(held.stream(), false);
    }
  }

  private void onEvents(Peer peer, Message.Events events, long nowNanos) {
    var sent = new HashMap<String, Long>();
    for (StreamEnd end : events.ends()) {
      if (end.end() > peer.endOf(end.stream())) peer.noteHeld(end);
      sent.put(end.stream(), end.end());
    }
    boolean moreToCome = false;
    for (Map.Entry<String, Long> end : sent.entrySet())
      moreToCome |= end.getValue() < peer.endOf(end.getKey());
    intake.store(peer, events.blocks(), moreToCome, nowNanos);
  }

  private void onWithheld(Peer peer, Message.Withheld withheld, long nowNanos) {
    sources.onWithheld(peer, withheld.streams(), nowNanos);
    followAuthor(peer);
  }

  private void followAuthor(Peer peer) {
    Message.Hello hello = peer.hello();
    if (hello != null && peer.surveyed && !peer.abandoned)
      sources.onAuthor(peer, hello.stream(), clock.monotonicNanos());
  }

  private void noteStored(long nowNanos) {
    Throwable failure = intake.collect(nowNanos);
    noteCommits();
    if (failure == null) return;
    problems.accept(
        "Events from peers cannot be stored, and will be asked for again. " + failure.getMessage());
    sources.startOver(catalogue, nowNanos);
  }

  private void noteCommits() {
    for (List<StreamEnd> ends; (ends = commits.poll()) != null; ) {
      for (StreamEnd grown : ends) {
        long before = catalogue.note(grown);
        for (Peer peer : peers.values()) peer.noteGrown(grown.stream(), before);
      }
    }
  }

  /** Not before the end of a peer's survey, which may show that this node has lost events. */
  private void hearFacts() {
    boolean recovering = sources.lacksOwnEvents();
    if (recovering) holdBack(true);
    for (Peer peer : peers.values()) {
      if (!peer.surveyed || peer.abandoned || peer.unheard.isEmpty()) continue;
      List<Fact> facts = peer.unheard.take(catalogue, !recovering);
      if (facts.isEmpty()) continue;
      membership.hear(facts, peer.newsletter);
      introduction.onMet(peer.link, requireNonNull(peer.hello()).hasSettled());
    }
    holdBack(recovering || !introduction.isMade());
  }

  private void holdBack(boolean holds) {
    if (holds != holdsBack) membership.holdBack(holds);
    holdsBack = holds;
  }

  private void noteNewId() {
    if (ownStream.equals(log.ownStream())) return;
    ownStream = log.ownStream();
    plannedFor = -1;
    peers.values().forEach(this::greet);
  }

  private void greet(Peer peer) {
    peer.send(
        new Message.Hello(
            ownStream, peer.link.address(), membership.ground().settled().hasBegun()));
  }

  private void planLinks(long nowNanos) {
    long changes = membership.contactChanges();
    if (changes == plannedFor && nowNanos < overlay.deadlineNanos()) return;
    plannedFor = changes;
    List<Peer> linked = greeted();
    List<String> nodeIds = linked.stream().map(Peer::nodeId).distinct().sorted().toList();
    if (joining.listens() && (!linked.isEmpty() || ownAddresses.isEmpty())) {
      List<String> seen = addressesAsSeenBy(linked);
      if (!seen.containsAll(ownAddresses)) overlay.onOwnAddressChanged();
      ownAddresses = seen;
    }
    membership.describeLinks(ownAddresses, nodeIds);
    List<Contact> contacts = joining.onlyNamed() ? List.of() : membership.contacts();
    overlay.plan(log.nodeId(), linked, new LinkMap(log.nodeId(), nodeIds, contacts), nowNanos);
  }

  /**
   * A node that listens on all of its machine's addresses learns from its peers which of them work.
   */
  private List<String> addressesAsSeenBy(List<Peer> linked) {
    Stream<String> seen =
        linked.stream().map(peer -> requireNonNull(peer.hello()).yourAddress()).sorted();
    return Stream.concat(Stream.ofNullable(joining.address()), seen)
        .distinct()
        .limit(MAX_OWN_ADDRESSES)
        .toList();
  }

  private List<Peer> greeted() {
    return peers.values().stream().filter(peer -> peer.hello() != null && !peer.abandoned).toList();
  }

  private boolean guarded(Peer peer, BooleanSupplier step) {
    try {
      return !peer.abandoned && step.getAsBoolean();
    } catch (RuntimeException e) {
      abandon(peer, e);
      return true;
    }
  }

  /** The next link starts from what is on disk, whatever went wrong on this one. */
  private void abandon(Peer peer, Throwable cause) {
    peer.abandoned = true;
    forget(peer);
    peer.link.close();
    problems.accept("Replication with " + peer.link.peer() + " starts afresh, because of " + cause);
  }

  private void forget(Peer peer) {
    sources.onLost(peer, clock.monotonicNanos());
    clocks.onLost(peer);
    rounds.onLost(peer);
    repair.onLost(peer);
    plannedFor = -1;
  }
}
