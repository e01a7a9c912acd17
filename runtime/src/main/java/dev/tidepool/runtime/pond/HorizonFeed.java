package dev.tidepool.runtime.pond;

import dev.tidepool.Horizon;
import dev.tidepool.runtime.delivery.Feeds;
import dev.tidepool.runtime.delivery.Ongoing;
import dev.tidepool.runtime.horizon.Settled;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows a consumer the latest horizon. */
final class HorizonFeed extends Ongoing {
  private final Feeds feeds;
  private final Settled settled;
  private final Consumer<? super Horizon> consumer;
  private final Runnable watcher = this::signal;
  private @Nullable Horizon shown;

  HorizonFeed(Feeds feeds, Settled settled, Consumer<? super Horizon> consumer) {
    super(feeds.host());
    this.feeds = feeds;
    this.settled = settled;
    this.consumer = consumer;
    settled.watch(watcher);
    signal();
  }

  @Override
  protected void takeTurn() {
    Horizon horizon = settled.horizon();
    if (horizon.equals(shown)) return;
    shown = horizon;
    consumer.accept(horizon);
  }

  @Override
  protected void release() {
    settled.unwatch(watcher);
    feeds.forget(this);
  }
}
