package dev.tidepool.runtime.twins;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Event;
import dev.tidepool.Observer;
import dev.tidepool.OffsetMap;
import dev.tidepool.Subscription;
import dev.tidepool.TwinFailedException;
import dev.tidepool.Where;
import dev.tidepool.runtime.delivery.EventFeed;
import dev.tidepool.runtime.delivery.Ongoing;
import dev.tidepool.runtime.delivery.Replies;
import dev.tidepool.runtime.routing.Route;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows every twin that a seed names. Each has a route that leads to a fresh look at its state,
 * so the twins themselves may sleep, and a finished one is noticed when an event reopens it.
 */
final class OpenTwins<S> extends Ongoing {
  /** How many twins may be waking at once while the stored seeds are read. */
  private static final int SEEDS_AT_ONCE = 256;

  private final TwinRegistry<S, ?> registry;
  private final Predicate<? super S> finished;

  private final Map<String, Member> members = new ConcurrentHashMap<>();
  private final Queue<Runnable> news = new ConcurrentLinkedQueue<>();
  private volatile @Nullable EventFeed<?> seedFeed;

  // Only turns touch these.
  private final Board<S> open;
  private int firstLooksAwaited;
  private boolean storedSeedsRead;
  private boolean complete;

  OpenTwins(
      TwinRegistry<S, ?> registry,
      Predicate<? super S> finished,
      Observer<Map<String, S>> observer) {
    super(registry.habitat().host());
    this.registry = registry;
    this.finished = requireNonNull(finished);
    open = new Board<>(observer);
  }

  <T> Subscription start(Where<T> seeds, Function<? super Event<T>, String> idOf) {
    EventFeed<T> feed =
        registry
            .habitat()
            .feeds()
            .open(
                seeds,
                OffsetMap.EMPTY,
                new EventFeed.Sink<>() {
                  @Override
                  public void accept(Event<T> seed) {
                    post(() -> add(idOf.apply(seed)));
                  }

                  @Override
                  public void caughtUp() {
                    post(() -> storedSeedsRead = true);
                  }
                });
    seedFeed = feed;
    Replies.when(feed.done(), unused -> close(), this::fail);
    feed.request(SEEDS_AT_ONCE);
    return this;
  }

  @Override
  protected void takeTurn() {
    for (int left = news.size(); left > 0 && !hasEnded(); left--) news.remove().run();
    complete |= storedSeedsRead && firstLooksAwaited == 0;
    if (complete && !hasEnded()) open.showIfChanged();
  }

  @Override
  protected void release() {
    requireNonNull(seedFeed).close();
    members.values().forEach(registry.habitat().router()::remove);
    members.clear();
  }

  private void post(Runnable item) {
    news.add(item);
    signal();
  }

  private void add(String id) {
    if (members.containsKey(
        requireNonNull(id, "A seed must name a twin, and idOf returned null."))) {
      requireNonNull(seedFeed).request(1);
      return;
    }
    var member = new Member(id);
    registry.habitat().router().add(member);
    members.put(id, member);
    if (hasEnded()) registry.habitat().router().remove(member);
    firstLooksAwaited++;
    member.look();
  }

  private final class Member extends Route {
    private final TwinHandle<S> twin;
    private boolean looking;
    private boolean lookAgain;
    private boolean seen;

    Member(String id) {
      super(registry.fish().where(id).selection());
      twin = new TwinHandle<>(registry, id);
    }

    @Override
    protected void wake() {
      post(this::look);
    }

    void look() {
      lookAgain = looking;
      if (looking) return;
      looking = true;
      registry.habitat().router().takeFirstUnread(this);
      Replies.when(
          twin.ask(false, (timeline, log, pulse) -> timeline.head().stateOrThrow()),
          state -> post(() -> saw(finished.test(state) ? null : state)),
          error -> post(() -> failed(error)));
    }

    private void failed(Throwable error) {
      if (error instanceof TwinFailedException failure) open.showFailure(failure);
      else fail(error);
      saw(null);
    }

    private void saw(@Nullable S openState) {
      open.put(twin.id(), openState);
      looking = false;
      if (!seen) {
        seen = true;
        firstLooksAwaited--;
        requireNonNull(seedFeed).request(1);
      }
      if (lookAgain) look();
    }
  }
}
