package dev.tidepool.runtime.store;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Numbered blocks of bytes on a few shelves. One thread at a time changes it, and any may read.
 * Changes take effect together at the next {@link #sync}; when a change or a sync fails with a
 * {@link StorageException}, all since the last sync are dropped.
 */
public interface BlockStore extends AutoCloseable {
  enum Shelf {
    IDENTITY,
    RUNS,
    TAIL,
    SEGMENTS,
    BLOCKS,
    POSTINGS,
    SHARED_KEYS,
    IMPORTS,
    ROSTER,
    CONSUMERS
  }

  byte @Nullable [] get(Shelf shelf, long key);

  /** Visits the shelf by ascending key. */
  void forEach(Shelf shelf, BiConsumer<Long, byte[]> visitor);

  void put(Shelf shelf, long key, byte[] block);

  void clear(Shelf shelf);

  /** Returns once the changes would survive a power cut. */
  void sync();

  @Override
  void close();
}
