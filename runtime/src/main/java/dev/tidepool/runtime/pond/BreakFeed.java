package dev.tidepool.runtime.pond;

import dev.tidepool.HorizonBreak;
import dev.tidepool.runtime.delivery.Feeds;
import dev.tidepool.runtime.delivery.Ongoing;
import dev.tidepool.runtime.horizon.Breaks;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a listener of breaks. Those that come while it is busy are joined into one. */
final class BreakFeed extends Ongoing {
  private final Feeds feeds;
  private final Breaks breaks;
  private final Consumer<? super HorizonBreak> listener;
  private final Consumer<HorizonBreak> collector = this::collect;
  private final AtomicReference<@Nullable HorizonBreak> untold = new AtomicReference<>();

  BreakFeed(Feeds feeds, Breaks breaks, Consumer<? super HorizonBreak> listener) {
    super(feeds.host());
    this.feeds = feeds;
    this.breaks = breaks;
    this.listener = listener;
    breaks.listen(collector);
  }

  private void collect(HorizonBreak next) {
    untold.updateAndGet(
        earlier ->
            earlier == null
                ? next
                : new HorizonBreak(
                    earlier.first(), earlier.events() + next.events(), earlier.horizon()));
    signal();
  }

  @Override
  protected void takeTurn() {
    HorizonBreak next = untold.getAndSet(null);
    if (next != null) listener.accept(next);
  }

  @Override
  protected void release() {
    breaks.forget(collector);
    feeds.forget(this);
  }
}
