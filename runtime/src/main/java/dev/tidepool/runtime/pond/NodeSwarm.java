package dev.tidepool.runtime.pond;

import dev.tidepool.Horizon;
import dev.tidepool.HorizonBreak;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Subscription;
import dev.tidepool.Swarm;
import dev.tidepool.SwarmStatus;
import dev.tidepool.runtime.delivery.Feeds;
import dev.tidepool.runtime.delivery.Replies;
import dev.tidepool.runtime.horizon.Breaks;
import dev.tidepool.runtime.horizon.Ground;
import dev.tidepool.runtime.horizon.Membership;
import dev.tidepool.runtime.host.Host;
import dev.tidepool.runtime.replication.Neighbour;
import dev.tidepool.runtime.replication.SwarmView;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** The {@link Swarm} that a pond shows its user. */
final class NodeSwarm implements Swarm {
  /** A wait for a time of day looks at the clock this often, in case it has been set. */
  private static final Duration MAX_SLEEP = Duration.ofMinutes(1);

  private final Host host;
  private final Feeds feeds;
  private final Membership membership;
  private final Ground on;
  private final Breaks breaks;
  private final HorizonWaits waits;
  private volatile SwarmView links = SwarmView.NO_LINKS;
  private final boolean inSwarm;

  NodeSwarm(Feeds feeds, Membership membership, Breaks breaks, boolean inSwarm) {
    this.host = feeds.host();
    this.feeds = feeds;
    this.membership = membership;
    this.on = membership.ground();
    this.breaks = breaks;
    this.inSwarm = inSwarm;
    waits = new HorizonWaits(host, on.settled());
  }

  SwarmView links() {
    return links;
  }

  void joined(SwarmView view) {
    links = view;
  }

  void close() {
    waits.close();
  }

  @Override
  public Horizon horizon() {
    return on.settled().horizon();
  }

  @Override
  public Subscription observeHorizon(Consumer<? super Horizon> consumer) {
    membership.followTime();
    return feeds.keep(() -> new HorizonFeed(feeds, on.settled(), consumer));
  }

  @Override
  public CompletableFuture<Horizon> whenSettled(Metadata event) {
    return waits.until(Order.LOG, event.lamport() + 1);
  }

  @Override
  public CompletableFuture<Horizon> whenSettled(Instant time) {
    long micros =
        TimeUnit.MICROSECONDS.convert(Duration.between(Instant.EPOCH, time.plusNanos(999)));
    CompletableFuture<Horizon> settled = waits.until(Order.TIME, micros);
    askWhenDue(micros, settled);
    return settled;
  }

  private void askWhenDue(long micros, CompletableFuture<Horizon> settled) {
    if (settled.isDone() || horizon().timeMicros() >= micros) return;
    Duration left = Duration.of(micros - on.clock().wallMicros(), ChronoUnit.MICROS);
    if (left.isNegative() || left.isZero()) membership.await(micros);
    else
      host.schedule(
          left.compareTo(MAX_SLEEP) < 0 ? left : MAX_SLEEP, () -> askWhenDue(micros, settled));
  }

  @Override
  public Subscription onBreak(Consumer<? super HorizonBreak> listener) {
    return feeds.keep(() -> new BreakFeed(feeds, breaks, listener));
  }

  @Override
  public CompletableFuture<Void> awaitSync(Duration deadline) {
    if (deadline.isNegative())
      throw new IllegalArgumentException(
          "The deadline must not be negative, and is " + deadline + ".");
    CompletableFuture<Boolean> synced =
        inSwarm ? links.sync() : CompletableFuture.completedFuture(true);
    waits.failOnClose(synced);
    host.schedule(
        deadline,
        () -> {
          if (!synced.isDone())
            synced.completeExceptionally(
                new TimeoutException(
                    "Not in sync after %d ms: %s."
                        .formatted(deadline.toMillis(), whatIsMissing())));
        });
    CompletableFuture<Void> reply = host.newFuture();
    Replies.when(
        synced,
        done -> host.callbacks().execute(() -> reply.complete(null)),
        error -> Replies.fail(host, reply, error));
    return reply;
  }

  private String whatIsMissing() {
    SwarmStatus status = status();
    List<SwarmStatus.Member> linked =
        status.members().stream()
            .filter(member -> member.reach() == SwarmStatus.Reach.LINKED)
            .toList();
    if (linked.isEmpty()) return "no peer is linked to this node";
    var missing = new ArrayList<String>();
    if (status.behind() > 0) missing.add("this node lacks %d events".formatted(status.behind()));
    for (SwarmStatus.Member peer : linked) {
      if (peer.lag() > 0) missing.add("%s lacks %d events".formatted(peer.name(), peer.lag()));
    }
    return missing.isEmpty() ? "a linked peer has not answered" : String.join(", ", missing);
  }

  @Override
  public SwarmStatus status() {
    long behind = links.missing().values().stream().mapToLong(Long::longValue).sum();
    return new SwarmStatus(
        horizon(), members(), behind, breaks.count(), breaks.last(), on.problems().incidents());
  }

  @Override
  public CompletableFuture<SwarmStatus.Member> retire(String node) {
    return decide(node, true);
  }

  @Override
  public CompletableFuture<SwarmStatus.Member> reinstate(String node) {
    return decide(node, false);
  }

  private CompletableFuture<SwarmStatus.Member> decide(String node, boolean retired) {
    SwarmStatus.Member member = MemberNames.find(node, members(), retired);
    CompletableFuture<Boolean> saved = membership.decide(member, retired);
    waits.failOnClose(saved);
    SwarmStatus.Member decided =
        members().stream()
            .filter(
                now ->
                    now.nodeId().equals(member.nodeId())
                        && (member.nodeId().isPresent() || now.name().equals(member.name())))
            .findFirst()
            .orElse(member);
    return Replies.following(host, saved, done -> decided);
  }

  private List<SwarmStatus.Member> members() {
    var lags = new LinkedHashMap<String, Long>();
    for (Neighbour neighbour : links.neighbours()) lags.put(neighbour.nodeId(), neighbour.lag());
    return membership.members(lags);
  }
}
