package dev.tidepool.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.runtime.store.BlockStore.Shelf;
import java.util.ArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

abstract class BlockStoreContract {
  private BlockStore store;

  /** Opens the same disk each time. */
  abstract BlockStore open();

  @BeforeEach
  void openStore() {
    store = open();
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  @Test
  void changesShowTogetherAtTheSync() {
    store.put(Shelf.TAIL, 1, new byte[] {1});
    store.sync();
    store.clear(Shelf.TAIL);
    store.put(Shelf.BLOCKS, 1, new byte[] {2});
    assertThat(store.get(Shelf.TAIL, 1)).containsExactly(1);
    assertThat(store.get(Shelf.BLOCKS, 1)).isNull();
    store.sync();
    assertThat(store.get(Shelf.TAIL, 1)).isNull();
    assertThat(store.get(Shelf.BLOCKS, 1)).containsExactly(2);
  }

  @Test
  void onlyWhatWasSyncedSurvives() {
    store.put(Shelf.TAIL, 1, new byte[] {1});
    store.sync();
    store.put(Shelf.TAIL, 1, new byte[] {9});
    store.put(Shelf.TAIL, 2, new byte[] {2});
    store.close();
    store = open();
    store.sync();
    assertThat(store.get(Shelf.TAIL, 1)).containsExactly(1);
    assertThat(store.get(Shelf.TAIL, 2)).isNull();
  }

  @Test
  void aCommitShowsAtOnceAndALaterSyncKeepsIt() {
    store.put(Shelf.TAIL, 1, new byte[] {1});
    store.commit();
    assertThat(store.get(Shelf.TAIL, 1)).containsExactly(1);

    store.sync();
    store.close();
    store = open();

    assertThat(store.get(Shelf.TAIL, 1)).containsExactly(1);
  }

  @Test
  void aShelfIsVisitedByAscendingKeyAndAPutReplaces() {
    for (long key : new long[] {1L << 40, 3, 20, 3}) store.put(Shelf.SEGMENTS, key, new byte[] {1});
    store.sync();
    var keys = new ArrayList<Long>();
    store.forEach(Shelf.SEGMENTS, (key, block) -> keys.add(key));
    assertThat(keys).containsExactly(3L, 20L, 1L << 40);
  }
}
