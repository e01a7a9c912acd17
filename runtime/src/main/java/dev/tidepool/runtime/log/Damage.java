package dev.tidepool.runtime.log;

import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.StorageException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The rows that are known to be damaged. Any thread may find one. */
final class Damage {
  record Place(Shelf shelf, long key) {
    @Override
    public String toString() {
      return "row %d of %s".formatted(key, shelf);
    }
  }

  private final Map<Place, CompletableFuture<@Nullable Void>> unmended = new LinkedHashMap<>();
  private volatile Runnable onFound = () -> {};

  /** For damage that leaves too little to start on. */
  static StorageException beyondRepair(Place place) {
    return new StorageException(
        "The log is damaged at %s, and so is what could mend it. %s"
            .formatted(place, StorageException.START_AFRESH));
  }

  void onFound(Runnable task) {
    onFound = task;
  }

  /** Notes the place, and gives what to throw at a reader that cannot do without it. */
  DamagedLogException found(Place place) {
    var fresh = new CompletableFuture<@Nullable Void>();
    CompletableFuture<@Nullable Void> known;
    synchronized (this) {
      known = unmended.putIfAbsent(place, fresh);
    }
    if (known == null) onFound.run();
    String remedy =
        place.shelf == Shelf.BLOCKS
            ? "Its events are fetched again as soon as a linked peer has them. If none has, restore the folder from a backup."
            : StorageException.START_AFRESH;
    return new DamagedLogException(
        "The log is damaged at %s. %s".formatted(place, remedy), known == null ? fresh : known);
  }

  void note(Place place) {
    var unused = found(place);
  }

  void mended(Place place) {
    CompletableFuture<@Nullable Void> waiting;
    synchronized (this) {
      waiting = unmended.remove(place);
    }
    if (waiting != null) waiting.complete(null);
  }

  synchronized List<Place> places() {
    return List.copyOf(unmended.keySet());
  }
}
