package dev.tidepool.runtime.delivery;

import dev.tidepool.Subscription;
import dev.tidepool.runtime.host.Host;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A subscription that works in turns. Turns run as callbacks, one at a time, and any number of
 * {@link #signal}s during one lead to just one more. So a slow user holds one thread and no queue.
 */
public abstract class Ongoing implements Subscription {
  private static final Logger LOG = LoggerFactory.getLogger(Ongoing.class);

  protected final Host host;
  private @Nullable CompletableFuture<Void> done;
  private boolean running;
  private boolean signalled;
  private volatile boolean ended;

  protected Ongoing(Host host) {
    this.host = host;
  }

  /** Whatever it throws ends the subscription. */
  protected abstract void takeTurn();

  /** Lets go of what the subscription holds. It is called once. */
  protected abstract void release();

  /** Made on demand, since there may be millions of subscriptions that nobody waits for. */
  @Override
  public final synchronized CompletableFuture<Void> done() {
    if (done == null) done = host.newFuture();
    return done;
  }

  @Override
  public final void close() {
    if (end()) host.callbacks().execute(() -> done().complete(null));
  }

  public final void fail(Throwable error) {
    if (!end()) return;
    if (done().getNumberOfDependents() == 0)
      LOG.error("A subscription has ended with an error.", error);
    Replies.fail(host, done(), error);
  }

  public final boolean hasEnded() {
    return ended;
  }

  protected final void signal() {
    synchronized (this) {
      signalled = true;
      if (running || ended) return;
      running = true;
    }
    host.callbacks().execute(this::run);
  }

  private void run() {
    synchronized (this) {
      signalled = false;
    }
    try {
      if (!ended) takeTurn();
    } catch (Throwable thrown) { // A user's error of any kind must not reach the pool's thread.
      fail(thrown);
    }
    synchronized (this) {
      running = signalled && !ended;
      if (!running) return;
    }
    host.callbacks().execute(this::run);
  }

  private boolean end() {
    synchronized (this) {
      if (ended) return false;
      ended = true;
    }
    release();
    return true;
  }
}
