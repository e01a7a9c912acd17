package dev.tidepool.runtime.pond;

import dev.tidepool.Horizon;
import dev.tidepool.Order;
import dev.tidepool.runtime.delivery.Replies;
import dev.tidepool.runtime.horizon.Settled;
import dev.tidepool.runtime.host.Host;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Callers who wait on the swarm. An advance of the horizon costs only those whom it releases. */
@SuppressWarnings("CollectionUndefinedEquality") // Futures are told apart by identity.
final class HorizonWaits {
  private final Host host;
  private final Settled settled;
  private final Runnable watcher = this::release;
  private final Map<Order, NavigableMap<Long, List<CompletableFuture<Horizon>>>> waiting =
      new EnumMap<>(Order.class);
  private final Set<CompletableFuture<?>> open = new LinkedHashSet<>();
  private boolean closed;

  HorizonWaits(Host host, Settled settled) {
    this.host = host;
    this.settled = settled;
  }

  /** Completes once the horizon has reached the rank. */
  synchronized CompletableFuture<Horizon> until(Order order, long rank) {
    if (closed) throw Replies.pondClosed();
    CompletableFuture<Horizon> reply = host.newFuture();
    waiting
        .computeIfAbsent(order, unused -> new TreeMap<>())
        .computeIfAbsent(rank, unused -> new ArrayList<>(1))
        .add(reply);
    Replies.when(reply, reached -> {}, givenUp -> withdraw(order, rank, reply));
    settled.watch(watcher);
    release();
    return reply;
  }

  /** Fails one of the runtime's own futures if the pond closes first. */
  void failOnClose(CompletableFuture<?> future) {
    synchronized (this) {
      if (closed) throw Replies.pondClosed();
      open.add(future);
    }
    var unused = future.whenComplete((value, failure) -> forget(future));
  }

  void close() {
    List<CompletableFuture<?>> rest;
    synchronized (this) {
      closed = true;
      for (var byRank : waiting.values()) {
        byRank
            .values()
            .forEach(
                replies ->
                    replies.forEach(reply -> Replies.fail(host, reply, Replies.pondClosed())));
      }
      waiting.clear();
      rest = List.copyOf(open);
    }
    rest.forEach(future -> future.completeExceptionally(Replies.pondClosed()));
  }

  private synchronized void release() {
    Horizon horizon = settled.horizon();
    waiting.forEach(
        (order, byRank) -> {
          var reached = byRank.headMap(horizon.rank(order), true);
          reached
              .values()
              .forEach(replies -> replies.forEach(reply -> Replies.succeed(host, reply, horizon)));
          reached.clear();
        });
    waiting.values().removeIf(Map::isEmpty);
    if (waiting.isEmpty()) settled.unwatch(watcher);
  }

  private synchronized void withdraw(Order order, long rank, CompletableFuture<Horizon> reply) {
    var byRank = waiting.get(order);
    if (byRank != null)
      byRank.computeIfPresent(
          rank, (unused, replies) -> replies.remove(reply) && replies.isEmpty() ? null : replies);
  }

  private synchronized void forget(CompletableFuture<?> future) {
    open.remove(future);
  }
}
