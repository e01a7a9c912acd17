package dev.tidepool.node.http;

import dev.tidepool.runtime.aql.value.JsonBytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves items from a source to an outlet, a batch at a time. It makes the next batch only when the
 * network has taken the last, and holds a thread only while it makes one.
 */
final class Pump implements Streams.Open {
  static final int BATCH_BYTES = 48 << 10;

  /** After this, what is ready is sent, and other pumps get their turn. */
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /** The clock costs a good part of an item. A source that works long says {@code BUSY} between. */
  private static final int ITEMS_PER_CLOCK_READING = 16;

  private final Streams streams;
  private final Executor workers;
  private final Outlet outlet;
  private final Source source;
  private final AtomicBoolean ended = new AtomicBoolean();

  /** The wake-ups that have not been followed by a look at the source. Zero while it rests. */
  private final AtomicLong wakeUps = new AtomicLong(1);

  Pump(Streams streams, Source.Opener opener, Supplier<Outlet> outlet) {
    this.streams = streams;
    source = opener.open(this::wakeUp);
    workers = streams.workersFor(source);
    this.outlet = outlet.get();
  }

  void start() {
    workWith(new JsonBytes());
  }

  /** The batch goes from turn to turn, so that a resting pump holds none. */
  private void workWith(JsonBytes batch) {
    workers.execute(() -> work(batch));
  }

  @Override
  public void tick() {
    if (!outlet.keepAlive()) cancel();
  }

  @Override
  public CompletableFuture<?> stop(@Nullable ApiException why) {
    if (ended.getAndSet(true)) return CompletableFuture.completedFuture(true);
    source.cancel();
    streams.remove(this);
    return outlet.end(why);
  }

  void cancel() {
    end(ErrorCode.BAD_REQUEST.because("The request was cancelled."));
  }

  private void end(@Nullable ApiException why) {
    var unused = stop(why);
  }

  private void wakeUp() {
    if (wakeUps.getAndIncrement() == 0) start();
  }

  private void work(JsonBytes batch) {
    if (ended.get()) return;
    long seen = wakeUps.get();
    try {
      batch.clear();
      Runnable afterwards = fill(batch, seen);
      if (ended.get()) return;
      var unused =
          outlet
              .send(batch.view())
              .whenComplete(
                  (sent, lost) -> {
                    if (lost == null) afterwards.run();
                    else cancel();
                  });
    } catch (IOException e) {
      end(ApiException.from(new UncheckedIOException(e)));
    } catch (RuntimeException | VirtualMachineError e) {
      end(ApiException.from(e));
    }
  }

  /** Gives what to do once the batch has gone. */
  private Runnable fill(JsonBytes batch, long seen) throws IOException {
    long startNanos = System.nanoTime();
    try {
      for (int turn = 1; batch.size() < BATCH_BYTES; turn++) {
        Source.Next next = source.writeNext(batch);
        if (next == Source.Next.IDLE) return () -> rest(seen);
        if (next == Source.Next.ENDED) return () -> end(null);
        if (next == Source.Next.ITEM) batch.writeSeparator(outlet.separator());
        boolean looks = next == Source.Next.BUSY || turn % ITEMS_PER_CLOCK_READING == 0;
        if (looks && System.nanoTime() - startNanos >= SLICE_NANOS) break;
      }
      return () -> workWith(batch);
    } catch (ApiException failure) {
      return () -> end(failure);
    }
  }

  private void rest(long seen) {
    if (wakeUps.addAndGet(-seen) > 0) start();
  }
}
