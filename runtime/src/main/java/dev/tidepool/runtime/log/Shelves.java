package dev.tidepool.runtime.log;

import static java.util.Objects.requireNonNull;

import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.bytes.Frames;
import dev.tidepool.runtime.log.Damage.Place;
import dev.tidepool.runtime.store.BlockStore;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.DamagedFileException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The log's rows on a block store. Each has a checksum and names its own place, so neither its
 * content nor its key can change unnoticed. On a shelf that has a copy, each is kept twice.
 */
final class Shelves {
  private final BlockStore store;
  private final Damage damage = new Damage();

  /** What lies at a place. A row that belongs elsewhere counts as none. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Found(byte @Nullable [] content, boolean isDamaged) {
    static final Found NOTHING = new Found(null, false);
    static final Found DAMAGED = new Found(null, true);
  }

  Shelves(BlockStore store) {
    this.store = store;
  }

  Damage damage() {
    return damage;
  }

  void put(Shelf shelf, long key, byte[] content) {
    put(shelf, key, content, Frames::plain);
  }

  void putCompressed(Shelf shelf, long key, byte[] content) {
    put(shelf, key, content, Frames::compressed);
  }

  void clear(Shelf shelf) {
    store.clear(shelf);
  }

  void discard() {
    store.discard();
  }

  void sync() {
    store.sync();
  }

  /** A row that must be there. */
  byte[] read(Shelf shelf, long key) {
    byte[] content = find(shelf, key);
    if (content == null) throw damage.found(new Place(shelf, key));
    return content;
  }

  /**
   * Those of the rows that are sound. Whoever needs one of the others finds out by {@link #read}.
   */
  Map<Long, byte[]> readSound(Shelf shelf, List<Long> keys) {
    var frames = new HashMap<Long, byte[]>();
    try {
      store.forEach(shelf, keys, frames::put);
    } catch (DamagedFileException e) {
      frames.clear();
    }
    frames.replaceAll((key, frame) -> open(shelf, key, frame).content);
    frames.values().removeIf(Objects::isNull);
    return frames;
  }

  /** A row, or null if none was stored. */
  byte @Nullable [] find(Shelf shelf, long key) {
    Found first = look(shelf, key);
    if (first.content != null) return first.content;
    Shelf copy = shelf.copy();
    Found second = copy == null ? Found.NOTHING : look(copy, key);
    if (second.content != null) check(shelf, key);
    else if (first.isDamaged || second.isDamaged) throw damage.found(new Place(shelf, key));
    return second.content;
  }

  /** Whether the row is there and sound, and its copy too. */
  boolean isIntact(Shelf shelf, long key) {
    Shelf copy = shelf.copy();
    return look(shelf, key).content != null && (copy == null || isIntact(copy, key));
  }

  /** Notes the row as damaged unless it is intact. */
  void check(Shelf shelf, long key) {
    if (!isIntact(shelf, key)) damage.note(new Place(shelf, key));
  }

  /** The rows of a shelf that has a copy, each from wherever it is sound. */
  SortedMap<Long, byte[]> readAll(Shelf shelf) {
    var damaged = new TreeSet<Long>();
    SortedMap<Long, byte[]> rows = scan(shelf, damaged::add);
    SortedMap<Long, byte[]> copies = scan(requireNonNull(shelf.copy()), damaged::add);
    var doubtful = new TreeSet<>(damaged);
    for (long key : rows.keySet()) if (!copies.containsKey(key)) doubtful.add(key);
    copies.forEach(
        (key, copy) -> {
          if (rows.putIfAbsent(key, copy) == null) doubtful.add(key);
        });
    // A commit may have come between the two scans, so look again.
    for (long key : doubtful) check(shelf, key);
    for (long key : damaged) {
      if (!rows.containsKey(key)) throw Damage.beyondRepair(new Place(shelf, key));
    }
    return rows;
  }

  /** The keys in use on a shelf that has a copy, whether their rows are sound or not. */
  List<Long> keys(Shelf shelf) {
    var keys = new TreeSet<Long>();
    keys.addAll(scan(shelf, keys::add).keySet());
    keys.addAll(scan(requireNonNull(shelf.copy()), keys::add).keySet());
    return List.copyOf(keys);
  }

  /** The sound rows of one shelf. The keys of the others go to the consumer. */
  SortedMap<Long, byte[]> scan(Shelf shelf, LongConsumer damaged) {
    var rows = new TreeMap<Long, byte[]>();
    store.forEach(
        shelf,
        (key, frame) -> {
          Found found = open(shelf, key, frame);
          if (found.content != null) rows.put(key, found.content);
          else if (found.isDamaged) damaged.accept(key);
        });
    return rows;
  }

  private void put(Shelf shelf, long key, byte[] content, UnaryOperator<byte[]> framing) {
    var row = ByteBuffer.allocate(content.length + Long.BYTES);
    store.put(shelf, key, framing.apply(row.put(content).putLong(label(shelf, key)).array()));
    Shelf copy = shelf.copy();
    if (copy != null) put(copy, key, content, framing);
  }

  private Found look(Shelf shelf, long key) {
    try {
      byte[] frame = store.get(shelf, key);
      return frame == null ? Found.NOTHING : open(shelf, key, frame);
    } catch (DamagedFileException e) {
      return Found.DAMAGED;
    }
  }

  private static Found open(Shelf shelf, long key, byte[] frame) {
    try {
      ByteBuffer row = Frames.view(frame, Integer.MAX_VALUE);
      int size = row.limit() - Long.BYTES;
      if (size < 0 || row.getLong(size) != label(shelf, key)) return Found.NOTHING;
      return new Found(Frames.bytesOf(row.limit(size)), false);
    } catch (DamagedDataException e) {
      return Found.DAMAGED;
    }
  }

  private static long label(Shelf shelf, long key) {
    return key ^ ((long) shelf.name().hashCode() << Integer.SIZE);
  }
}
