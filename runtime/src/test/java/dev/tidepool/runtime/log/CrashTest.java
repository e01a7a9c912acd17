package dev.tidepool.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Pond;
import dev.tidepool.Selection;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.fixtures.JavaProcess;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.store.DataFolder;
import dev.tidepool.runtime.store.MemoryBlockStore;
import dev.tidepool.runtime.store.SqliteBlockStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Row L1: the log after a kill or a power cut at any moment. */
class CrashTest {
  private static final int BATCH = 7;
  private static final long SMALL_TAIL = 4_000;

  @TempDir Path folder;
  @TempDir Path scratch;

  /** Publishes until it is killed. Its tail is so small that it spends much of its time sealing. */
  public static void main(String[] arguments) {
    System.out.println("starting");
    DataFolder data = DataFolder.claim(Path.of(arguments[0]));
    EventLog log =
        EventLog.open(SqliteBlockStore.open(data.resolve("log.db")), new Random(), SMALL_TAIL);
    System.out.println("node " + log.nodeId());
    var writer = new LogWriter(log, Clock.SYSTEM, Runnable::run);
    for (int i = 0; i < 1_000_000; i++) {
      Metadata last = writer.publish(batch(log.end() / BATCH)).join().get(BATCH - 1);
      System.out.println("stored " + log.end() + " " + last.offset());
    }
  }

  @Test
  void l1_aKilledProcessKeepsItsIdentityAndEveryAcknowledgedBatch() throws IOException {
    var random = new Random(1);
    var nodeIds = new HashSet<String>();
    long acknowledged = 0;
    for (int round = 0; round < 6; round++) {
      try (var process =
          new JavaProcess(
              List.of("-Djava.io.tmpdir=" + scratch, "-XX:TieredStopAtLevel=1"),
              CrashTest.class,
              folder)) {
        process.awaitLine("starting");
        if (round == 0) {
          await()
              .pollInterval(Duration.ofMillis(1))
              .until(() -> Files.exists(folder.resolve("log.db")));
        } else {
          nodeIds.add(process.awaitLine("node "));
          for (int i = random.nextInt(150); i >= 0; i--)
            acknowledged = endIn(process.awaitLine("stored "));
        }
        for (String line : process.kill()) {
          if (line.matches("stored \\d+ \\d+"))
            acknowledged = endIn(line.substring("stored ".length()));
        }
      }
      try (SqliteBlockStore store = SqliteBlockStore.open(folder.resolve("log.db"))) {
        EventLog log = EventLog.open(store, new Random());
        nodeIds.add(log.nodeId());
        assertWhole(log, acknowledged);
      }
    }
    assertThat(nodeIds).hasSize(1);
    try (Pond pond = Tidepool.open(folder)) {
      assertThat(pond.offsets().eventCount()).isGreaterThanOrEqualTo(acknowledged).isPositive();
    }
  }

  @Test
  void l1_powerMayFailAtEverySync() {
    for (int syncs = 0; syncs < 40; syncs++) {
      var disk = new MemoryBlockStore();
      disk.failAfter(syncs);
      var acknowledged = new AtomicLong();
      assertThatThrownBy(
              () -> {
                EventLog log = EventLog.open(disk, new Random(1), SMALL_TAIL);
                var writer = new LogWriter(log, Clock.SYSTEM, Runnable::run);
                for (int i = 0; i < 100; i++)
                  acknowledged.addAndGet(writer.publish(batch(i)).join().size());
              })
          .hasMessageContaining("disk has failed");
      disk.cutPower();
      assertWhole(EventLog.open(disk, new Random(2)), acknowledged.get());
    }
  }

  @Test
  void aFailedCommitLeavesNoTraceAndWritingResumes() {
    var disk = new MemoryBlockStore();
    EventLog log = EventLog.open(disk, new Random(1), SMALL_TAIL);
    var writer = new LogWriter(log, Clock.SYSTEM, Runnable::run);
    for (int i = 0; i < 30; i++) {
      disk.failAfter(0);
      assertThat(writer.publish(batch(i + 1_000))).isCompletedExceptionally();
      // One sync is enough to commit, and not to seal as well.
      disk.failAfter(i % 3 + 1);
      writer.publish(batch(i)).join();
    }
    assertThat(log.offsets().highest()).containsOnly(entry(log.ownStream(), 30L * BATCH - 1));
    assertWhole(log, 30 * BATCH);
  }

  private static long endIn(String line) {
    return Long.parseLong(line.substring(0, line.indexOf(' ')));
  }

  private static List<Draft> batch(long number) {
    return Collections.nCopies(
        BATCH, new Draft("test", List.of("batch:" + number), null, new byte[] {(byte) number}));
  }

  private static void assertWhole(EventLog log, long acknowledged) {
    assertThat(log.end())
        .isGreaterThanOrEqualTo(acknowledged)
        .isEqualTo(log.offsets().eventCount());
    assertThat(log.end() % BATCH).isZero();
    List<StoredEvent> all = log.view().arrivals(Selection.ALL, 0).stream().toList();
    assertThat(all).hasSize((int) log.end());
    for (int number = 0; number < all.size() / BATCH; number++) {
      assertThat(
              log.view().read(Scan.of(new Selection.Tagged("batch:" + number), Order.LOG)).stream())
          .containsExactlyElementsOf(all.subList(number * BATCH, (number + 1) * BATCH));
    }
  }
}
