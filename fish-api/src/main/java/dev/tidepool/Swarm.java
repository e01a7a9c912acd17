package dev.tidepool;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * A node's view of the others, and of what is final. A node without a swarm key is a swarm of one.
 *
 * <p>The <b>roster</b> is every node that ever joined or was named in advance, less the retired and
 * the read-only. Each of them keeps promising that it has nothing earlier to say, and the {@link
 * Horizon} is where all have promised. So one node that is away holds it back for all.
 */
public interface Swarm {
  Horizon horizon();

  /** Gives the consumer the horizon, and then each later one. A slow one misses some between. */
  Subscription observeHorizon(Consumer<? super Horizon> consumer);

  /** Completes once no further event can come before this one in {@link Order#LOG log order}. */
  CompletableFuture<Horizon> whenSettled(Metadata event);

  /**
   * Completes once this node holds every event with an earlier timestamp. Nodes make no promises
   * while nothing waits, so call this to have {@link Horizon#time} move on in a quiet swarm.
   */
  CompletableFuture<Horizon> whenSettled(Instant time);

  /** Reports each break from now on. A slow listener gets several as one. */
  Subscription onBreak(Consumer<? super HorizonBreak> listener);

  /**
   * Completes once this node has a link, holds all that its linked peers held at the time of the
   * call, and they have stored all that it held. It fails with a {@link TimeoutException} that says
   * what is missing. Without a swarm there is nothing to wait for.
   */
  CompletableFuture<Void> awaitSync(Duration deadline);

  SwarmStatus status();

  /**
   * Takes a node off the roster of the whole swarm, so that it no longer holds the horizon back.
   * Its events are still replicated and folded, and may now break the horizon.
   *
   * @param node its name, its id, or the start of its id
   * @return the node as it now stands, once that is on disk
   * @throws IllegalArgumentException if that names no node, or several
   */
  CompletableFuture<SwarmStatus.Member> retire(String node);

  /** Puts a retired node back on the roster. It is named as for {@link #retire}. */
  CompletableFuture<SwarmStatus.Member> reinstate(String node);
}
