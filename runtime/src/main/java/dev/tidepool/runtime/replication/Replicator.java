package dev.tidepool.runtime.replication;

import static java.util.Objects.requireNonNull;

import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps a node's log in step with those at the other ends of its links.
 *
 * <p>The receiver decides. Once a peer has said hello, it is told from which offset on each stream
 * is wanted, and from then on it sends what it holds or comes to hold, unasked. A stream whose
 * author is linked to this node is wanted from the author alone. When that link goes down, the
 * other peers are asked for it again.
 *
 * <p>One thread makes all calls. It calls {@link #work} after each call as a listener, when it has
 * been woken, and at {@link #deadlineNanos}, each time until that returns false.
 */
public final class Replicator implements Transport.Listener, SwarmView {
  /** The deadline of a node that has nothing to wait for. */
  public static final long NEVER = Channel.NEVER;

  /** Past this, a peer waits until what it has sent is on disk. */
  private static final long MAX_UNSTORED_WEIGHT = 2 << 20;

  private record Storing(Peer from, long weight, CompletableFuture<?> done) {}

  private final EventLog log;
  private final LogWriter writer;
  private final Clock clock;
  private final Runnable wake;
  private final Consumer<String> problems;
  // In the order in which the links came up, so that a simulation repeats exactly.
  private final Map<Transport.Link, Peer> peers = new LinkedHashMap<>();
  private final Queue<Storing> storing = new ArrayDeque<>();
  private final Map<String, Long> knownEnds = new ConcurrentHashMap<>();
  private long unstoredWeight;
  private volatile List<Neighbour> neighbours = List.of();

  /**
   * @param wake is called on the writer's thread, and only arranges for a call of {@link #work}
   * @param problems hears why a link was given up
   */
  public Replicator(
      EventLog log, LogWriter writer, Clock clock, Runnable wake, Consumer<String> problems) {
    this.log = log;
    this.writer = writer;
    this.clock = clock;
    this.wake = wake;
    this.problems = problems;
    writer.onCommit((position, events) -> wake.run());
  }

  @Override
  public void onUp(Transport.Link link) {
    var peer = new Peer(link, log);
    peers.put(link, peer);
    var ends = new TreeMap<String, Long>();
    streamsFromTheirAuthors().forEach(stream -> ends.put(stream, log.nextOffset(stream)));
    send(peer, new Message.Hello(log.ownStream(), ends));
  }

  @Override
  public void onMessage(Transport.Link link, byte[] message) {
    Peer peer = peers.get(link);
    if (peer == null || peer.abandoned) return;
    try {
      peer.channel.onPacket(message, clock.monotonicNanos());
    } catch (RuntimeException e) {
      abandon(peer, e);
    }
  }

  @Override
  public void onDown(Transport.Link link) {
    Peer gone = peers.remove(link);
    if (gone == null || !gone.asked) return;
    noteNeighbours();
    String stream = requireNonNull(gone.stream);
    linksTo(stream)
        .findFirst()
        .ifPresentOrElse(this::ask, () -> tellOthers(stream, log.nextOffset(stream)));
  }

  /** Does a slice of what there is to do, and tells whether there may be more. */
  public boolean work() {
    noteStored();
    boolean progress = false;
    for (Peer peer : peers.values()) {
      if (peer.abandoned) continue;
      try {
        progress |= receive(peer);
        progress |= supply(peer);
        peer.channel.flush(clock.monotonicNanos());
      } catch (RuntimeException e) {
        abandon(peer, e);
      }
    }
    return progress;
  }

  @Override
  public Map<String, Long> missing() {
    var missing = new TreeMap<String, Long>();
    knownEnds.forEach((stream, end) -> missing.put(stream, end - log.nextOffset(stream)));
    missing.values().removeIf(count -> count <= 0);
    return missing;
  }

  @Override
  public List<Neighbour> neighbours() {
    return neighbours;
  }

  /** When {@link #work} is next due on the monotonic clock, or {@link #NEVER}. */
  public long deadlineNanos() {
    long deadline = NEVER;
    for (Peer peer : peers.values()) {
      if (!peer.abandoned) deadline = Math.min(deadline, peer.channel.deadlineNanos());
    }
    return deadline;
  }

  private boolean receive(Peer peer) {
    if (peer.unstored > 0 && unstoredWeight >= MAX_UNSTORED_WEIGHT) return false;
    byte[] bytes = peer.channel.take(clock.monotonicNanos());
    if (bytes == null) return false;
    Message message = Message.decode(bytes);
    if (message instanceof Message.Hello hello) {
      hello.ends().forEach(this::noteEnd);
      onHello(peer, hello.stream());
    } else if (message instanceof Message.Want want) {
      want.firstOffsets().forEach(this::noteEnd);
      peer.feed.onWant(want);
    } else if (message instanceof Message.Events events) {
      store(peer, events.events());
    }
    return true;
  }

  private void noteEnd(String stream, long nextOffset) {
    if (nextOffset != Message.Want.NOTHING && nextOffset > log.nextOffset(stream))
      knownEnds.merge(stream, nextOffset, Math::max);
  }

  private boolean supply(Peer peer) {
    if (!peer.newWants.isEmpty()) {
      send(peer, new Message.Want(peer.newWants));
      peer.newWants.clear();
    }
    if (!peer.channel.isReady()) return false;
    List<StoredEvent> events = peer.feed.next();
    if (events.isEmpty()) return false;
    send(peer, new Message.Events(events));
    return true;
  }

  private void onHello(Peer peer, String stream) {
    peer.stream = stream;
    // A node may dial itself, and two nodes each other. Such extra links stay silent.
    if (stream.equals(log.ownStream()) || linksTo(stream).anyMatch(link -> link.asked)) return;
    tellOthers(stream, Message.Want.NOTHING);
    ask(peer);
  }

  private void ask(Peer peer) {
    log.offsets().highest().forEach((stream, offset) -> peer.newWants.put(stream, offset + 1));
    streamsFromTheirAuthors().forEach(stream -> peer.newWants.put(stream, Message.Want.NOTHING));
    peer.asked = true;
    noteNeighbours();
  }

  /** This node's own, and those of the peers that it has asked. */
  private Stream<String> streamsFromTheirAuthors() {
    return Stream.concat(
        Stream.of(log.ownStream()),
        peers.values().stream().filter(peer -> peer.asked).map(peer -> peer.stream));
  }

  private void noteNeighbours() {
    var linked = new LinkedHashMap<String, Neighbour>();
    for (Peer peer : peers.values()) {
      if (!peer.asked) continue;
      String nodeId = requireNonNull(peer.stream).replaceFirst("-\\d+$", "");
      linked.put(nodeId, new Neighbour(nodeId, peer.link.peer()));
    }
    neighbours = List.copyOf(linked.values());
  }

  private void tellOthers(String stream, long firstWanted) {
    for (Peer peer : peers.values()) {
      if (peer.asked) peer.newWants.put(stream, firstWanted);
    }
  }

  private void store(Peer from, List<StoredEvent> events) {
    if (events.isEmpty() || !events.get(events.size() - 1).endsBatch()) {
      throw new DamagedDataException("a batch has no end");
    }
    linksTo(requireNonNull(from.stream)).forEach(link -> link.feed.passOver(events));
    long weight = 0;
    for (StoredEvent event : events) weight += event.weight();
    CompletableFuture<?> done = writer.receive(events);
    storing.add(new Storing(from, weight, done));
    from.unstored++;
    unstoredWeight += weight;
    var unused = done.whenComplete((stored, failure) -> wake.run());
  }

  private void noteStored() {
    while (!storing.isEmpty() && storing.element().done().isDone()) {
      Storing stored = storing.remove();
      stored.from().unstored--;
      unstoredWeight -= stored.weight();
      try {
        stored.done().join();
      } catch (CompletionException e) {
        abandon(stored.from(), requireNonNull(e.getCause()));
      }
    }
  }

  private Stream<Peer> linksTo(String stream) {
    return peers.values().stream().filter(peer -> stream.equals(peer.stream));
  }

  private void send(Peer peer, Message message) {
    peer.channel.send(message.encode(), clock.monotonicNanos());
  }

  /** The next link starts from what is on disk, whatever went wrong on this one. */
  private void abandon(Peer peer, Throwable cause) {
    if (peer.abandoned) return;
    peer.abandoned = true;
    peer.link.close();
    problems.accept("Replication with " + peer.link.peer() + " starts afresh, because of " + cause);
  }
}
