package dev.tidepool.runtime.twins;

import dev.tidepool.Event;
import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Observer;
import dev.tidepool.Subscription;
import dev.tidepool.SwarmStatus;
import dev.tidepool.Twin;
import dev.tidepool.TwinStatus;
import dev.tidepool.Twins;
import dev.tidepool.Where;
import dev.tidepool.runtime.delivery.Replies;
import dev.tidepool.runtime.folding.Skips;
import dev.tidepool.runtime.folding.Species;
import dev.tidepool.runtime.folding.Subject;
import dev.tidepool.runtime.snapshots.Snapshots;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Predicate;
import org.agrona.collections.Object2ObjectHashMap;

/** The awake twins of one fish. It wakes them when they are wanted. */
public final class TwinRegistry<S, E> implements Twins<S> {

  /** Each takes some hundred kilobytes, and a thousand twins may be in a long fold at once. */
  private static final int MAX_PAUSED_READS = 16;

  private final Habitat habitat;
  private final Species<S, E> species;
  private final Snapshots<S, E> snapshots;
  // This kind of map takes no object for an entry.
  private final Map<String, LiveTwin<S, E>> awake =
      Collections.synchronizedMap(new Object2ObjectHashMap<>());
  private final Set<LiveTwin<S, E>> fallingAsleep = ConcurrentHashMap.newKeySet();

  private final Semaphore pausedReads = new Semaphore(MAX_PAUSED_READS);
  private volatile boolean closed;

  public TwinRegistry(Habitat habitat, Fish<S, E> fish, Runnable onSkip) {
    this.habitat = habitat;
    species = new Species<>(fish, new Skips(onSkip));
    snapshots = new Snapshots<>(fish, habitat.log(), habitat.host().snapshots());
  }

  public Fish<S, E> fish() {
    return species.fish();
  }

  @Override
  public FishType type() {
    return species.type();
  }

  @Override
  public Twin<S> spawn(String id) {
    withTwin(id, twin -> twin.clients().touch());
    return new TwinHandle<>(this, id);
  }

  /** See {@link dev.tidepool.runtime.folding.Timeline#statusAt}. */
  public CompletableFuture<TwinStatus<S>> statusAt(String id, long lamport) {
    return new TwinHandle<>(this, id)
        .askWithHorizon((timeline, log, pulse) -> timeline.statusAt(log, lamport, pulse));
  }

  @Override
  public <T> Subscription observeAll(
      Where<T> seeds,
      Function<? super Event<T>, String> idOf,
      Predicate<? super S> finished,
      Observer<Map<String, S>> observer) {
    return new OpenTwins<>(this, finished, observer).start(seeds, idOf);
  }

  /** Fails the open requests, and returns what to wait for: each twin's last snapshot. */
  public List<CompletableFuture<Boolean>> close() {
    closed = true;
    var all = new ArrayList<LiveTwin<S, E>>();
    awake.forEach((id, twin) -> all.add(twin));
    for (LiveTwin<S, E> twin : all) {
      boolean hangs = twin.clients().close();
      putToSleep(twin);
      if (hangs) fallingAsleep.remove(twin);
    }
    return fallingAsleep.stream().map(LiveTwin::sleep).toList();
  }

  SwarmStatus.FishReport report() {
    return new SwarmStatus.FishReport(type(), snapshots.codeOfFish(), species.skips().count());
  }

  int awakeCount() {
    return awake.size();
  }

  Habitat habitat() {
    return habitat;
  }

  /** A permit lets a twin keep what it has read ahead while it yields to others. */
  Semaphore pausedReads() {
    return pausedReads;
  }

  Snapshots<S, E> snapshots() {
    return snapshots;
  }

  <T> CompletableFuture<T> submit(String id, Request<S, T> request) {
    try {
      withTwin(id, twin -> twin.admit(request));
    } catch (RuntimeException e) {
      request.reply().completeExceptionally(e);
    }
    return request.reply();
  }

  /** Offers a client to the twin. One that has just retired declines, and a new one is woken. */
  void withTwin(String id, Predicate<LiveTwin<S, E>> accepts) {
    while (true) {
      if (closed) throw Replies.pondClosed();
      LiveTwin<S, E> twin = awake.get(id);
      if (twin == null) twin = wake(id);
      if (accepts.test(twin)) return;
      awake.remove(id, twin);
    }
  }

  private LiveTwin<S, E> wake(String id) {
    habitat.idlers().makeRoom();
    var fresh = new LiveTwin<>(this, Subject.of(species, id, habitat.log().identity()));
    fresh.start();
    LiveTwin<S, E> winner = awake.putIfAbsent(id, fresh);
    // Another thread woke it first, or the pond has closed without seeing this one.
    if (winner != null || closed) {
      fresh.clients().close();
      putToSleep(fresh);
    } else {
      habitat.idlers().add(fresh);
    }
    return winner != null ? winner : fresh;
  }

  void putToSleep(LiveTwin<S, E> twin) {
    fallingAsleep.add(twin);
    awake.remove(twin.id(), twin);
    habitat.router().remove(twin);
    Replies.when(
        twin.sleep(), done -> fallingAsleep.remove(twin), error -> fallingAsleep.remove(twin));
  }
}
