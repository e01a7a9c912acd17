package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.Identity;
import dev.tidepool.runtime.log.StreamEnd;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Chooses one peer to supply each stream, so that an event crosses the network once per receiver.
 *
 * <p>A linked author supplies its own stream, and otherwise the peer that holds the most. A source
 * goes on sending what it comes to hold. It is replaced when its link goes down, when another peer
 * stays ahead of it, or when it does not deliver what it has announced.
 */
final class Sources {
  /** How long another peer may be ahead of a source. */
  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** How long a source may deliver nothing while it owes events. */
  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** How long nothing is asked for after the disk has refused events. */
  private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Source(Peer peer, long sinceNanos) {}

  /** A length that some peer has had since then. */
  private record Lack(long end, long sinceNanos) {}

  private final EventLog log;
  private final Collection<Peer> peers;
  private final Map<String, Source> sources = new LinkedHashMap<>();
  private final Map<String, Lack> lacks = new LinkedHashMap<>();
  private final Set<String> ownLacks = new HashSet<>();
  private long reviewAtNanos = Channel.NEVER;
  private long restUntilNanos = Long.MIN_VALUE;

  Sources(EventLog log, Collection<Peer> peers) {
    this.log = log;
    this.peers = peers;
  }

  /** A surveyed peer holds this much. */
  void onOffer(StreamEnd offer, long nowNanos) {
    String stream = offer.stream();
    if (offer.end() <= log.nextOffset(stream)) return;
    lacks.putIfAbsent(stream, new Lack(offer.end(), nowNanos));
    if (Identity.authorOf(stream).equals(log.nodeId())) ownLacks.add(stream);
    reviewBy(sources.containsKey(stream) ? nowNanos + PATIENCE_NANOS : nowNanos);
  }

  /** Asks a peer for the stream that it writes, even before that has an event. */
  void onAuthor(Peer author, String stream, long nowNanos) {
    Source source = sources.get(stream);
    if (author.withheld.contains(stream)) return;
    if (nowNanos >= restUntilNanos && (source == null || !source.peer.writes(stream)))
      choose(stream, author, nowNanos);
  }

  /** From now on the peer withholds just these streams, which others must supply. */
  void onWithheld(Peer peer, List<String> streams, long nowNanos) {
    var affected = new LinkedHashSet<>(peer.withheld);
    peer.withheld = new LinkedHashSet<>(streams);
    affected.addAll(streams);
    for (String stream : affected) {
      Source source = sources.get(stream);
      if (source != null && source.peer == peer && peer.withheld.contains(stream)) {
        sources.remove(stream);
        peer.newWants.add(new StreamEnd(stream, Message.Want.NOTHING));
      }
      onOffer(new StreamEnd(stream, peer.endOf(stream)), nowNanos);
    }
    reviewBy(nowNanos);
  }

  /** The peer's link is down. */
  void onLost(Peer peer, long nowNanos) {
    sources.values().removeIf(source -> source.peer == peer);
    if (!lacks.isEmpty()) reviewBy(nowNanos);
  }

  /** What was sent could not be stored, so all that follows it would be dropped. */
  void startOver(Catalogue catalogue, long nowNanos) {
    sources.forEach(
        (stream, source) -> source.peer.newWants.add(new StreamEnd(stream, Message.Want.NOTHING)));
    sources.clear();
    restUntilNanos = nowNanos + REST_NANOS;
    reviewAtNanos = Channel.NEVER;
    for (Peer peer : peers) {
      if (peer.surveyed) peer.ahead(catalogue).forEach(offer -> onOffer(offer, nowNanos));
    }
  }

  /** Whether a peer holds events that this node wrote and has lost. */
  boolean lacksOwnEvents() {
    if (ownLacks.isEmpty()) return false;
    ownLacks.removeIf(
        stream ->
            peers.stream().noneMatch(peer -> holdsMore(peer, stream, log.nextOffset(stream))));
    return !ownLacks.isEmpty();
  }

  long deadlineNanos() {
    return reviewAtNanos;
  }

  void review(long nowNanos) {
    if (nowNanos < reviewAtNanos) return;
    reviewAtNanos = Channel.NEVER;
    for (var each = lacks.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<String, Lack> lack = each.next();
      String stream = lack.getKey();
      long held = log.nextOffset(stream);
      Peer best = bestHolder(stream, held, null);
      if (best == null) {
        each.remove();
        continue;
      }
      if (held >= lack.getValue().end) lack.setValue(new Lack(best.endOf(stream), nowNanos));
      review(stream, held, lack.getValue(), best, nowNanos);
    }
  }

  private void review(String stream, long held, Lack lack, Peer best, long nowNanos) {
    Source source = sources.get(stream);
    if (source == null) choose(stream, best, nowNanos);
    Peer supplier = source == null ? best : source.peer;
    Peer rival = bestHolder(stream, held, supplier);
    if (rival == null) return;
    reviewBy(nowNanos + PATIENCE_NANOS);
    if (source == null || supplier.unstored > 0) return;
    // A busy link may be slow to announce, too.
    long quietNanos = nowNanos - Math.max(supplier.deliveredNanos, source.sinceNanos);
    long waitedNanos = nowNanos - Math.max(lack.sinceNanos, source.sinceNanos);
    boolean owes = supplier.endOf(stream) > held;
    if (owes ? Math.min(quietNanos, waitedNanos) >= STALL_NANOS : waitedNanos >= PATIENCE_NANOS)
      choose(stream, rival, nowNanos);
  }

  private @Nullable Peer bestHolder(String stream, long held, @Nullable Peer except) {
    Peer best = null;
    for (Peer peer : peers) {
      if (peer == except || !holdsMore(peer, stream, held) || peer.withheld.contains(stream))
        continue;
      if (peer.writes(stream)) return peer;
      if (best == null || peer.endOf(stream) > best.endOf(stream)) best = peer;
    }
    return best;
  }

  private static boolean holdsMore(Peer peer, String stream, long held) {
    return peer.surveyed && !peer.abandoned && peer.endOf(stream) > held;
  }

  private void choose(String stream, Peer peer, long nowNanos) {
    Source before = sources.put(stream, new Source(peer, nowNanos));
    if (before != null) before.peer.newWants.add(new StreamEnd(stream, Message.Want.NOTHING));
    peer.newWants.add(new StreamEnd(stream, log.nextOffset(stream)));
  }

  private void reviewBy(long nanos) {
    reviewAtNanos = Math.min(reviewAtNanos, Math.max(nanos, restUntilNanos));
  }
}
