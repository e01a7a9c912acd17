package dev.tidepool.runtime.consumers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.delivery.Replies;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.StorageException;
import dev.tidepool.runtime.twins.Habitat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The place of the consumer with one name. It moves in memory and reaches the log's store a moment
 * later, so that many deliveries share a sync.
 */
final class KeptCursor {
  private static final Duration SAVE_AFTER = Duration.ofMillis(100);
  private static final Duration RETRY_AFTER = Duration.ofSeconds(2);
  private static final byte[] DELETED = {};

  record Row(Terms terms, Place place) {}

  private final Habitat habitat;
  private final long key;
  private @Nullable Row row;
  private boolean unsaved;

  KeptCursor(Habitat habitat, long key, @Nullable Row row) {
    this.habitat = habitat;
    this.key = key;
    this.row = row;
  }

  static long keyOf(String name) {
    return UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).getMostSignificantBits() >>> 1;
  }

  static List<Long> storedKeys(EventLog log) {
    return log.keptKeys(Shelf.CONSUMERS);
  }

  /**
   * Reads what is stored.
   *
   * @throws StorageException if both copies are damaged
   */
  static KeptCursor load(Habitat habitat, long key) {
    byte[] bytes = habitat.log().kept(Shelf.CONSUMERS, key);
    try {
      boolean absent = bytes == null || bytes.length == 0;
      return new KeptCursor(
          habitat, key, absent ? null : Payloads.CBOR.readValue(bytes, Row.class));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Null if there is no consumer of this name. */
  synchronized @Nullable Row row() {
    return row;
  }

  /** Saves at once. Null deletes the cursor. */
  synchronized CompletableFuture<@Nullable Void> replace(@Nullable Row newRow) {
    row = newRow;
    return save();
  }

  /** Does nothing if the cursor was deleted while its holder was at work. */
  @SuppressWarnings("ReferenceEquality") // One made anew may have an equal place.
  synchronized void move(Place from, Place to) {
    if (row == null || row.place != from) return;
    row = new Row(row.terms, to);
    saveAfter(SAVE_AFTER);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A save that fails is made again.
  synchronized void saveIfMoved() {
    if (unsaved) save();
  }

  private synchronized void saveAfter(Duration delay) {
    if (!unsaved) habitat.host().schedule(delay, this::saveIfMoved);
    unsaved = true;
  }

  private CompletableFuture<@Nullable Void> save() {
    unsaved = false;
    byte[] bytes = row == null ? DELETED : Payloads.encode(row);
    CompletableFuture<@Nullable Void> saved = habitat.writer().keep(Shelf.CONSUMERS, key, bytes);
    Replies.when(saved, unused -> {}, error -> saveAfter(RETRY_AFTER));
    return saved;
  }
}
