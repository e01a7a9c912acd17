package dev.tidepool.runtime.store;

import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Numbered blocks of bytes on a few shelves. One thread at a time changes it, and any may read.
 * Changes take effect together at the next {@link #sync}. If that fails with a {@link
 * StorageException}, they are dropped.
 */
public interface BlockStore extends AutoCloseable {
  enum Shelf {
    TAIL,
    BLOCKS,
    POSTINGS,
    IDENTITY_COPY,
    IDENTITY(IDENTITY_COPY),
    RUNS_COPY,
    RUNS(RUNS_COPY),
    SEGMENTS_COPY,
    SEGMENTS(SEGMENTS_COPY),
    MANIFESTS_COPY,
    MANIFESTS(MANIFESTS_COPY),
    SHARED_KEYS_COPY,
    SHARED_KEYS(SHARED_KEYS_COPY),
    IMPORTS_COPY,
    IMPORTS(IMPORTS_COPY),
    ROSTER_COPY,
    ROSTER(ROSTER_COPY),
    CONSUMERS_COPY,
    CONSUMERS(CONSUMERS_COPY);

    private final @Nullable Shelf copy;

    Shelf() {
      copy = null;
    }

    Shelf(Shelf copy) {
      this.copy = copy;
    }

    /** Where the log keeps these rows a second time, since no peer could give them back. */
    public @Nullable Shelf copy() {
      return copy;
    }
  }

  byte @Nullable [] get(Shelf shelf, long key);

  /** Visits the shelf by ascending key. */
  void forEach(Shelf shelf, BiConsumer<Long, byte[]> visitor);

  /** Visits those of the keys that have a block, at much less cost than a {@link #get} for each. */
  void forEach(Shelf shelf, List<Long> keys, BiConsumer<Long, byte[]> visitor);

  void put(Shelf shelf, long key, byte[] block);

  void clear(Shelf shelf);

  /** Drops the changes since the last sync. */
  void discard();

  /** Returns once the changes would survive a power cut. */
  void sync();

  @Override
  void close();
}
