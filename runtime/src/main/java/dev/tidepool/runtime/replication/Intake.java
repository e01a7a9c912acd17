package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.log.EventBlock;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Hands received events to the writer, and holds peers back while too many wait for the disk. */
final class Intake {
  private static final long MAX_UNSTORED_WEIGHT = 2 << 20;

  private record Storing(Peer from, long weight, CompletableFuture<?> done) {}

  private final LogWriter writer;
  private final Runnable wake;
  private final Queue<Storing> storing = new ArrayDeque<>();
  private long unstoredWeight;

  Intake(LogWriter writer, Runnable wake) {
    this.writer = writer;
    this.wake = wake;
  }

  boolean hasRoomFor(Peer peer) {
    return peer.unstored == 0 || unstoredWeight < MAX_UNSTORED_WEIGHT;
  }

  void store(Peer from, List<EventBlock> blocks) {
    List<LogWriter.Unpacked> unpacked = blocks.stream().map(LogWriter.Unpacked::new).toList();
    long weight = 0;
    for (LogWriter.Unpacked block : unpacked) {
      for (StoredEvent event : block.events()) weight += event.weight();
    }
    CompletableFuture<?> done = writer.receiveBlocks(unpacked);
    storing.add(new Storing(from, weight, done));
    from.unstored++;
    unstoredWeight += weight;
    var unused = done.whenComplete((stored, failure) -> wake.run());
  }

  /** Takes note of what the writer has finished. Returns why it refused some, or null. */
  @Nullable Throwable collect() {
    Throwable failure = null;
    while (!storing.isEmpty() && storing.element().done().isDone()) {
      Storing stored = storing.remove();
      stored.from().unstored--;
      unstoredWeight -= stored.weight();
      try {
        stored.done().join();
      } catch (CompletionException e) {
        failure = e.getCause();
      }
    }
    return failure;
  }
}
