package dev.tidepool.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.NewEvent;
import dev.tidepool.Selection;
import dev.tidepool.runtime.fixtures.Device;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.ShuffledHost;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.store.EndMark;
import dev.tidepool.runtime.store.MemoryBlockStore;
import dev.tidepool.runtime.store.SqliteBlockStore;
import dev.tidepool.runtime.store.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bits flipped anywhere in real files, SQLite's own structures included. */
class DamagedFileTest {
  private static final int TRIALS = Integer.getInteger("trials", 150);
  private static final int PAGE_BYTES = 4096;

  private enum Outcome {
    UNHARMED,
    MENDED,
    REPORTED,
    REFUSED
  }

  @TempDir Path folder;
  private final Random random = new Random(11);
  private final List<StoredEvent> events = new ArrayList<>();
  private LogView peer;
  private String nodeId;
  private byte[] closedFile;
  private byte[] crashedFile;
  private byte[] crashedWal;

  @BeforeEach
  void writeALog() throws IOException {
    EventLog other = EventLog.open(new MemoryBlockStore(), random);
    try (var store = SqliteBlockStore.open(folder.resolve("log.db"))) {
      EventLog log = EventLog.open(store, random, 30_000);
      var writer = new LogWriter(log, Clock.SYSTEM, Runnable::run);
      var device = new Device("device");
      for (int commit = 0; commit < 70; commit++) {
        var batch = new ArrayList<StoredEvent>();
        for (int i = 0; i < 20; i++) {
          NewEvent paid = Ledger.ACCOUNT.withId("" + i).event(new Ledger.Paid(random.nextInt()));
          batch.add(device.write(events.size() + i, paid));
        }
        writer.receive(batch).join();
        events.addAll(batch);
      }
      nodeId = log.nodeId();
      crashedFile = Files.readAllBytes(folder.resolve("log.db"));
      crashedWal = Files.readAllBytes(folder.resolve("log.db-wal"));
    }
    closedFile = Files.readAllBytes(folder.resolve("log.db"));
    new LogWriter(other, Clock.SYSTEM, Runnable::run).receive(events).join();
    peer = other.view();
  }

  @Test
  void l3_aClosedFileIsRightOrMendedOrNamesTheRemedy() throws IOException {
    var outcomes = new EnumMap<Outcome, Integer>(Outcome.class);
    for (int trial = 0; trial < TRIALS; trial++) {
      // Every other flip is aimed at a page's header and its pointers to rows.
      int within = random.nextInt(trial % 2 == 0 ? PAGE_BYTES : 24);
      int at = random.nextInt(closedFile.length / PAGE_BYTES) * PAGE_BYTES + within;
      outcomes.merge(open(flipped(closedFile, at), new byte[0]), 1, Integer::sum);
    }
    assertThat(outcomes).containsKeys(Outcome.UNHARMED, Outcome.MENDED, Outcome.REFUSED);
  }

  @Test
  void l3_commitsThatSqliteDropsFromADamagedWriteAheadLogAreReported() throws IOException {
    assertThat(open(crashedFile, crashedWal)).isEqualTo(Outcome.UNHARMED);
    for (int trial = 0; trial < TRIALS / 15; trial++) {
      byte[] wal = flipped(crashedWal, random.nextInt(crashedWal.length));
      assertThat(open(crashedFile, wal)).isIn(Outcome.REPORTED, Outcome.REFUSED);
    }
  }

  private byte[] flipped(byte[] bytes, int at) {
    byte[] copy = bytes.clone();
    copy[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    return copy;
  }

  private Outcome open(byte[] file, byte[] wal) throws IOException {
    Files.write(folder.resolve("log.db"), file);
    Files.write(folder.resolve("log.db-wal"), wal);
    try (var mark = new EndMark(folder.resolve("log.end"))) {
      mark.set(events.size());
    }
    try (var store = SqliteBlockStore.open(folder.resolve("log.db"));
        var mark = new EndMark(folder.resolve("log.end"))) {
      return examine(EventLog.open(store, random), mark);
    } catch (StorageException e) {
      assertThat(e).hasMessageContaining(StorageException.START_AFRESH);
      return Outcome.REFUSED;
    }
  }

  private Outcome examine(EventLog log, EndMark mark) {
    var host = new ShuffledHost(random, Map.of());
    var said = new ArrayList<String>();
    var problems = new Problems(host, said::add);
    mark.compare(log.end(), problems);
    var mender = new Mender(log, new LogWriter(log, host, host.writer()), host::schedule, problems);
    // A write into a damaged tree can hide another row, which the next pass finds.
    for (int pass = 0; pass < 4; pass++) {
      new Scrub(log, problems).checkAll();
      host.letTimePass();
      for (LostBlock block : mender.lostBlocks())
        block.offer(peer.readSpans(block.missing(), Long.MAX_VALUE));
      host.letTimePass();
    }
    new Scrub(log, problems).checkAll();
    host.letTimePass();
    if (!problems.conditions().isEmpty()) return Outcome.REPORTED;
    assertThat(log.nodeId()).isEqualTo(nodeId);
    assertThat(log.view().arrivals(Selection.ALL, 0).stream().toList()).isEqualTo(events);
    assertThat(log.view().arrivals(new Selection.Tagged("account:7"), 0).stream()).hasSize(70);
    return said.isEmpty() ? Outcome.UNHARMED : Outcome.MENDED;
  }
}
