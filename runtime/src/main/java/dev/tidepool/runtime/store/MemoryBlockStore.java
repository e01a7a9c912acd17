package dev.tidepool.runtime.store;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A disk in memory. It outlives the logs that are opened on it, and can lose power. */
public final class MemoryBlockStore implements BlockStore {
  private final Map<Shelf, TreeMap<Long, byte[]>> synced = new EnumMap<>(Shelf.class);
  private final List<Runnable> unsynced = new ArrayList<>();
  private long syncsLeft = Long.MAX_VALUE;

  /** Lets so many more syncs through. Every one after them fails, until {@link #cutPower}. */
  public synchronized void failAfter(long syncs) {
    syncsLeft = syncs;
  }

  /** Loses what was not synced, and comes back working. */
  public synchronized void cutPower() {
    unsynced.clear();
    syncsLeft = Long.MAX_VALUE;
  }

  @Override
  public synchronized byte @Nullable [] get(Shelf shelf, long key) {
    return blocks(shelf).get(key);
  }

  @Override
  public synchronized void forEach(Shelf shelf, BiConsumer<Long, byte[]> visitor) {
    blocks(shelf).forEach(visitor);
  }

  @Override
  public synchronized void put(Shelf shelf, long key, byte[] block) {
    unsynced.add(() -> blocks(shelf).put(key, block));
  }

  @Override
  public synchronized void clear(Shelf shelf) {
    unsynced.add(() -> blocks(shelf).clear());
  }

  @Override
  public synchronized void sync() {
    try {
      if (syncsLeft == 0) throw new StorageException("The simulated disk has failed.");
      syncsLeft--;
      unsynced.forEach(Runnable::run);
    } finally {
      unsynced.clear();
    }
  }

  @Override
  public synchronized void close() {
    unsynced.clear();
  }

  private Map<Long, byte[]> blocks(Shelf shelf) {
    return synced.computeIfAbsent(shelf, unused -> new TreeMap<>());
  }
}
