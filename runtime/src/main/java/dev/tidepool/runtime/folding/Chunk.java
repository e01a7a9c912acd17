package dev.tidepool.runtime.folding;

import dev.tidepool.runtime.codec.Decoder;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Events that a fold is about to take in. Another thread may decode them from the last one
 * backwards, until it meets the fold. Neither waits for the other: what is not decoded in time, or
 * does not decode, the fold decodes itself.
 */
final class Chunk<E> implements Runnable {
  /** About 500 small events, whose decoding takes several times as long as waking a thread. */
  static final int MAX_BYTES = 64 << 10;

  static final int BYTES_PER_EVENT = 48;

  private final List<StoredEvent> events;
  private final Decoder<E> decoder;
  private final AtomicReferenceArray<@Nullable E> payloads;
  private final AtomicInteger reached = new AtomicInteger(-1);

  Chunk(List<StoredEvent> events, Decoder<E> decoder) {
    this.events = events;
    this.decoder = decoder;
    payloads = new AtomicReferenceArray<>(events.size());
  }

  int size() {
    return events.size();
  }

  StoredEvent event(int index) {
    return events.get(index);
  }

  /** The payload, if the other thread has decoded it. Ask in ascending order. */
  @Nullable E takePayload(int index) {
    reached.setRelease(index);
    return payloads.getAcquire(index);
  }

  @Override
  public void run() {
    for (int index = size() - 1; index > reached.getAcquire(); index--) {
      try {
        payloads.setRelease(index, decoder.decode(events.get(index)));
      } catch (Throwable thrown) { // The fold will meet the same error, and report it.
        payloads.setRelease(index, null);
      }
    }
  }
}
