package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.log.EventBlock;
import dev.tidepool.runtime.log.LogWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Hands received events to the writer, and holds peers back while too many wait for the disk. Of a
 * backlog it gathers a segment's worth, which the writer can store without unpacking it.
 */
final class Intake {
  private static final long MAX_UNSTORED_BYTES = 2 << 20;

  /** On a link that is slower than this, the writer has time to spare anyway. */
  private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final class Load {
    final Peer from;
    final long dueNanos;
    final List<EventBlock> blocks = new ArrayList<>();
    long bytes;

    Load(Peer from, long dueNanos) {
      this.from = from;
      this.dueNanos = dueNanos;
    }
  }

  private record Storing(@Nullable Load load, CompletableFuture<?> done) {}

  private final LogWriter writer;
  private final Runnable wake;
  private final Map<Peer, Load> gathering = new LinkedHashMap<>();
  private final Queue<Storing> storing = new ArrayDeque<>();
  private long unstoredBytes;
  private long retryAtNanos = Channel.NEVER;

  Intake(LogWriter writer, Runnable wake) {
    this.writer = writer;
    this.wake = wake;
  }

  boolean hasRoomFor(Peer peer) {
    return peer.unstored == 0 || unstoredBytes < MAX_UNSTORED_BYTES;
  }

  /**
   * @param moreToCome whether the peer has told of later events of these streams
   */
  void store(Peer from, List<EventBlock> blocks, boolean moreToCome, long nowNanos) {
    Load load = gathering.computeIfAbsent(from, peer -> new Load(peer, nowNanos + GATHER_NANOS));
    if (load.blocks.isEmpty()) from.unstored++;
    load.blocks.addAll(blocks);
    for (EventBlock block : blocks) {
      load.bytes += block.heapBytes();
      unstoredBytes += block.heapBytes();
    }
    if (!moreToCome || load.blocks.size() >= LogWriter.BLOCKS_OF_A_SEGMENT) handOver(load);
    else if (unstoredBytes >= MAX_UNSTORED_BYTES && storing.isEmpty()) handOver(load);
  }

  long deadlineNanos() {
    return Math.min(retryAtNanos, firstDueNanos());
  }

  private long firstDueNanos() {
    return gathering.isEmpty() ? Channel.NEVER : gathering.values().iterator().next().dueNanos;
  }

  /** Takes note of what the writer has finished. Returns why it refused some, or null. */
  @Nullable Throwable collect(long nowNanos) {
    while (firstDueNanos() <= nowNanos) handOver(gathering.values().iterator().next());
    if (nowNanos >= retryAtNanos) {
      retryAtNanos = Channel.NEVER;
      // Events that twins were shown are not asked for again. Any commit stores them.
      await(null, writer.receive(List.of()));
    }
    Throwable failure = null;
    while (!storing.isEmpty() && storing.element().done().isDone()) {
      Storing stored = storing.remove();
      Load load = stored.load();
      if (load != null) {
        load.from.unstored--;
        unstoredBytes -= load.bytes;
      }
      try {
        stored.done().join();
      } catch (CompletionException e) {
        failure = e.getCause();
        retryAtNanos = nowNanos + RETRY_NANOS;
      }
    }
    return failure;
  }

  private void handOver(Load load) {
    gathering.remove(load.from);
    await(load, writer.receiveBlocks(load.blocks));
  }

  private void await(@Nullable Load load, CompletableFuture<?> done) {
    storing.add(new Storing(load, done));
    var unused = done.whenComplete((stored, failure) -> wake.run());
  }
}
