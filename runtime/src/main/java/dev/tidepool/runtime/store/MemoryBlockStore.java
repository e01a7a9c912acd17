package dev.tidepool.runtime.store;

import dev.tidepool.runtime.store.BlockStore.Shelf;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A disk in memory. It outlives the logs that are opened on it, and can lose power, fill up and
 * rot.
 */
public final class MemoryBlockStore implements BlockStore {
  private final Map<Shelf, TreeMap<Long, byte[]>> synced = new EnumMap<>(Shelf.class);
  private final List<Runnable> unsynced = new ArrayList<>();
  private long unsyncedBytes;
  private long syncsLeft = Long.MAX_VALUE;
  private long capacity = Long.MAX_VALUE;

  /** From now on, a sync fails if what it writes does not fit beside what is there. */
  public synchronized void limitTo(long bytes) {
    capacity = bytes;
  }

  public synchronized long usedBytes() {
    return rows(Shelf.values()).stream().mapToLong(row -> row.getValue().length).sum();
  }

  /** Flips one bit of one row on these shelves, and returns false if they are empty. */
  public synchronized boolean flipBit(RandomGenerator random, Shelf... shelves) {
    List<Map.Entry<Long, byte[]>> rows = rows(shelves);
    if (rows.isEmpty()) return false;
    Map.Entry<Long, byte[]> row = rows.get(random.nextInt(rows.size()));
    // A backup may share the array.
    byte[] bytes = row.getValue().clone();
    bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    row.setValue(bytes);
    return true;
  }

  /** Lets so many more syncs through. Every one after them fails, until {@link #cutPower}. */
  public synchronized void failAfter(long syncs) {
    syncsLeft = syncs;
  }

  /** Loses what was not synced, and comes back working. */
  public synchronized void cutPower() {
    dropUnsynced();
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
  public synchronized void forEach(Shelf shelf, List<Long> keys, BiConsumer<Long, byte[]> visitor) {
    for (long key : keys) {
      byte[] block = get(shelf, key);
      if (block != null) visitor.accept(key, block);
    }
  }

  @Override
  public synchronized void put(Shelf shelf, long key, byte[] block) {
    unsyncedBytes += block.length;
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
      if (capacity < Long.MAX_VALUE && usedBytes() + unsyncedBytes > capacity)
        throw new DiskFullException("The simulated disk is full.");
      syncsLeft--;
      unsynced.forEach(Runnable::run);
    } finally {
      dropUnsynced();
    }
  }

  @Override
  public synchronized void discard() {
    dropUnsynced();
  }

  @Override
  public synchronized void close() {
    dropUnsynced();
  }

  private void dropUnsynced() {
    unsynced.clear();
    unsyncedBytes = 0;
  }

  private List<Map.Entry<Long, byte[]>> rows(Shelf... shelves) {
    return Stream.of(shelves).flatMap(shelf -> blocks(shelf).entrySet().stream()).toList();
  }

  private Map<Long, byte[]> blocks(Shelf shelf) {
    return synced.computeIfAbsent(shelf, unused -> new TreeMap<>());
  }
}
