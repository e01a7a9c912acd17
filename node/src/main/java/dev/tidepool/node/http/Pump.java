package dev.tidepool.node.http;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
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
    workers.execute(this::work);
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

  private void work() {
    if (ended.get()) return;
    long seen = wakeUps.get();
    try {
      var batch = new ByteArrayOutputStream();
      Runnable afterwards = fill(batch, seen);
      if (ended.get()) return;
      var unused =
          outlet
              .send(batch.toByteArray())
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
  private Runnable fill(ByteArrayOutputStream batch, long seen) throws IOException {
    long startNanos = System.nanoTime();
    try (JsonGenerator json = Json.MAPPER.createGenerator(batch)) {
      do {
        switch (source.writeNext(json)) {
          case ITEM -> json.writeRaw(outlet.separator());
          case BUSY -> {}
          case IDLE -> {
            return () -> rest(seen);
          }
          case ENDED -> {
            return () -> end(null);
          }
        }
      } while (batch.size() < BATCH_BYTES && System.nanoTime() - startNanos < SLICE_NANOS);
      return this::start;
    } catch (ApiException failure) {
      return () -> end(failure);
    }
  }

  private void rest(long seen) {
    if (wakeUps.addAndGet(-seen) > 0) start();
  }
}
