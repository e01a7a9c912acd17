package dev.tidepool.runtime.store;

import dev.tidepool.runtime.store.BlockStore.Shelf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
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
  private final Map<Shelf, SortedMap<Long, byte[]>> shelves = new EnumMap<>(Shelf.class);
  private final List<Runnable> pending = new ArrayList<>();
  private final Deque<Runnable> undoAtPowerCut = new ArrayDeque<>();
  private long pendingBytes;
  private boolean failed;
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
  public synchronized boolean flipBit(RandomGenerator random, Shelf... chosen) {
    List<Map.Entry<Long, byte[]>> rows = rows(chosen);
    if (rows.isEmpty()) return false;
    Map.Entry<Long, byte[]> row = rows.get(random.nextInt(rows.size()));
    // A backup may share the array.
    byte[] bytes = row.getValue().clone();
    bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    row.setValue(bytes);
    return true;
  }

  /**
   * Lets so many more syncs through. The next fails, and all writing after it, until {@link
   * #cutPower}.
   */
  public synchronized void failAfter(long syncs) {
    syncsLeft = syncs;
    failed = false;
  }

  /** Loses what was not synced, and comes back working. */
  public synchronized void cutPower() {
    dropPending();
    while (!undoAtPowerCut.isEmpty()) undoAtPowerCut.pop().run();
    syncsLeft = Long.MAX_VALUE;
    failed = false;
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
    pendingBytes += block.length;
    pending.add(
        () -> {
          byte[] before = blocks(shelf).put(key, block);
          undoAtPowerCut.push(() -> blocks(shelf).compute(key, (unused, now) -> before));
        });
  }

  @Override
  public synchronized void clear(Shelf shelf) {
    pending.add(
        () -> {
          SortedMap<Long, byte[]> before = blocks(shelf);
          shelves.remove(shelf);
          undoAtPowerCut.push(() -> shelves.put(shelf, before));
        });
  }

  @Override
  public synchronized void commit() {
    try {
      if (failed) throw new StorageException("The simulated disk has failed.");
      if (!pending.isEmpty() && capacity < Long.MAX_VALUE && usedBytes() + pendingBytes > capacity)
        throw new DiskFullException("The simulated disk is full.");
      pending.forEach(Runnable::run);
    } finally {
      dropPending();
    }
  }

  @Override
  public synchronized void sync() {
    failed |= syncsLeft == 0;
    commit();
    syncsLeft--;
    undoAtPowerCut.clear();
  }

  @Override
  public synchronized void close() {
    dropPending();
  }

  private void dropPending() {
    pending.clear();
    pendingBytes = 0;
  }

  private List<Map.Entry<Long, byte[]>> rows(Shelf... chosen) {
    return Stream.of(chosen).flatMap(shelf -> blocks(shelf).entrySet().stream()).toList();
  }

  private SortedMap<Long, byte[]> blocks(Shelf shelf) {
    return shelves.computeIfAbsent(shelf, unused -> new TreeMap<>());
  }
}
