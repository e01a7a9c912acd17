package dev.tidepool.runtime.replication;

import static java.util.Objects.requireNonNull;

import dev.tidepool.runtime.log.StreamEnd;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds out when a node and its linked peers hold all that the others held at some moment. Each
 * side tells the other all its stream ends, and then waits until it has stored what it was told of.
 */
final class SyncRounds {
  private record Waiter(long round, CompletableFuture<Boolean> done) {}

  /**
   * A round, and the ends that must be reached here first. They are null until the survey is over.
   */
  private static final class Wait {
    final long round;
    @Nullable List<StreamEnd> ends;

    Wait(long round) {
      this.round = round;
    }
  }

  private static final class Progress {
    long asked;
    long confirmed;
    final Queue<Wait> toAnswer = new ArrayDeque<>();
    final Queue<Wait> toConfirm = new ArrayDeque<>();
  }

  private final Catalogue catalogue;
  private final Consumer<Peer> tellEnds;
  private final Map<Peer, Progress> peers = new LinkedHashMap<>();
  private final List<Waiter> waiters = new ArrayList<>();
  private long round;
  private boolean busy;

  SyncRounds(Catalogue catalogue, Consumer<Peer> tellEnds) {
    this.catalogue = catalogue;
    this.tellEnds = tellEnds;
  }

  /** A caller that gives up completes the future itself. */
  CompletableFuture<Boolean> begin() {
    var waiter = new Waiter(++round, new CompletableFuture<>());
    waiters.add(waiter);
    return waiter.done;
  }

  void onHello(Peer peer) {
    peers.putIfAbsent(peer, new Progress());
  }

  void onLost(Peer peer) {
    peers.remove(peer);
  }

  void onSync(Peer peer, Message.Sync sync) {
    requireNonNull(peers.get(peer)).toAnswer.add(new Wait(sync.round()));
    busy = true;
  }

  void onSynced(Peer peer, Message.Synced synced) {
    requireNonNull(peers.get(peer)).toConfirm.add(new Wait(synced.round()));
    busy = true;
  }

  void work() {
    if (!busy && waiters.isEmpty()) return;
    busy = false;
    waiters.removeIf(waiter -> waiter.done.isDone());
    long confirmed = peers.isEmpty() ? 0 : round;
    for (Map.Entry<Peer, Progress> entry : peers.entrySet()) {
      work(entry.getKey(), entry.getValue());
      confirmed = Math.min(confirmed, entry.getValue().confirmed);
    }
    for (Waiter waiter : waiters) {
      if (waiter.round <= confirmed) waiter.done.complete(true);
    }
  }

  private void work(Peer peer, Progress progress) {
    if (!waiters.isEmpty() && progress.asked < round) {
      progress.asked = round;
      tellEnds.accept(peer);
      peer.send(new Message.Sync(round));
    }
    while (isOver(progress.toAnswer.peek(), peer)) {
      tellEnds.accept(peer);
      peer.send(new Message.Synced(progress.toAnswer.remove().round));
    }
    while (isOver(progress.toConfirm.peek(), peer))
      progress.confirmed = progress.toConfirm.remove().round;
    busy |= !progress.toAnswer.isEmpty() || !progress.toConfirm.isEmpty();
  }

  private boolean isOver(@Nullable Wait wait, Peer peer) {
    if (wait == null || !peer.surveyed) return false;
    if (wait.ends == null) wait.ends = peer.ahead(catalogue);
    List<StreamEnd> ends = wait.ends;
    while (!ends.isEmpty()
        && catalogue.endOf(ends.get(ends.size() - 1).stream()) >= ends.get(ends.size() - 1).end()) {
      ends.remove(ends.size() - 1);
    }
    return ends.isEmpty();
  }
}
