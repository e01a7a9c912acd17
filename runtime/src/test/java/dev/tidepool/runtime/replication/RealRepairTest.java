package dev.tidepool.runtime.replication;

import static dev.tidepool.runtime.fixtures.Ledger.ACCOUNT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Metadata;
import dev.tidepool.Pond;
import dev.tidepool.SwarmStatus;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.fixtures.Eventually;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Recorder;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.security.SwarmKey;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.SqliteBlockStore;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole nodes with SQLite files, on loopback. */
class RealRepairTest {
  private static final int PAYMENTS = 100;

  private final SwarmKey key = SwarmKey.generate();
  private final AtomicReference<String> address = new AtomicReference<>();
  @TempDir Path folder;

  @Test
  void l3_aFlippedBitInTheFileIsFetchedAgainOnceAHolderComes() {
    try (Pond author = listen("author");
        Pond holder = dial("holder")) {
      author
          .publish(Collections.nCopies(PAYMENTS, ACCOUNT.withId("1").event(new Ledger.Paid(1))))
          .join();
      // Enough to seal a segment.
      ((Node) author).writer().publish(Batches.random(new Random(1), 50, 100_000)).join();
      Eventually.holds(() -> assertThat(holder.offsets()).isEqualTo(author.offsets()));
    }
    byte[] sound;
    try (var store = storeOf("author")) {
      sound = store.get(Shelf.BLOCKS, 0);
      byte[] rotten = sound.clone();
      rotten[rotten.length / 2] ^= 1;
      store.put(Shelf.BLOCKS, 0, rotten);
      store.sync();
    }

    try (Pond author = listen("author");
        Pond newcomer = dial("newcomer")) {
      Eventually.holds(() -> assertThat(problemsOf(author)).contains("damaged at row 0 of BLOCKS"));
      var balances = new Recorder<Ledger.Account>();
      author.register(new Ledger()).spawn("1").observe(balances);
      Metadata fresh = author.publish(ACCOUNT.withId("2"), new Ledger.Paid(1)).join();
      Eventually.holds(() -> assertThat(newcomer.offsets().contains(fresh)).isTrue());
      assertThat(newcomer.query(ACCOUNT)).hasSize(1);
      assertThat(balances.seen).isEmpty();

      try (Pond holder = dial("holder")) {
        Eventually.holds(
            () -> {
              assertThat(balances.seen)
                  .extracting(Ledger.Account::balance)
                  .containsExactly(PAYMENTS);
              assertThat(newcomer.offsets())
                  .isEqualTo(author.offsets())
                  .isEqualTo(holder.offsets());
            });
        assertThat(problemsOf(author)).doesNotContain("starts afresh");
      }
    }
    try (var store = storeOf("author")) {
      assertThat(store.get(Shelf.BLOCKS, 0)).isEqualTo(sound);
    }
  }

  private Pond listen(String name) {
    return builder(name).onListening(address::set).open();
  }

  private Pond dial(String name) {
    return builder(name).peer(address.get()).open();
  }

  private Tidepool.Builder builder(String name) {
    return Tidepool.builder(folder.resolve(name))
        .swarmKey(key)
        .listen("127.0.0.1:0")
        .onlyNamedPeers();
  }

  private SqliteBlockStore storeOf(String name) {
    return SqliteBlockStore.open(folder.resolve(name).resolve("log.db"));
  }

  private static String problemsOf(Pond pond) {
    SwarmStatus status = pond.swarm().status();
    return status.problems() + " " + status.members();
  }
}
