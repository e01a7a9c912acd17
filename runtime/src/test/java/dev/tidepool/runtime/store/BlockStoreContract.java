package dev.tidepool.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.runtime.store.BlockStore.Shelf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
  void chosenKeysAreVisitedIfTheyHaveABlock() {
    for (long key : new long[] {1, 2, 3}) store.put(Shelf.BLOCKS, key, new byte[] {(byte) key});
    store.sync();
    var visited = new HashMap<Long, Byte>();

    store.forEach(Shelf.BLOCKS, List.of(3L, 7L, 1L), (key, block) -> visited.put(key, block[0]));

    assertThat(visited).isEqualTo(Map.of(1L, (byte) 1, 3L, (byte) 3));
  }

  @Test
  void discardedChangesNeverShow() {
    store.put(Shelf.TAIL, 1, new byte[] {1});
    store.discard();

    store.sync();

    assertThat(store.get(Shelf.TAIL, 1)).isNull();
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
