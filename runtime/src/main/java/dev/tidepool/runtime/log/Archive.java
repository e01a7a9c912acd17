package dev.tidepool.runtime.log;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidepool.Metadata;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.bytes.Frames;
import dev.tidepool.runtime.store.BlockStore;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.StorageException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes a tail as a segment, and reads segments' blocks and postings back through a cache. */
final class Archive {
  private static final int TERMS_PER_PAGE = 256;
  private static final int POSTING_BYTES = Integer.BYTES + Long.BYTES;
  private static final int PAGE_BITS = 20;
  private static final long CACHE_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  private final BlockStore store;
  private final Cache<Long, EventBlock> blocks =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHE_BYTES)
          .<Long, EventBlock>weigher((key, block) -> block.heapBytes())
          .build();
  private final Cache<Long, byte[]> pages =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHE_BYTES / 4)
          .<Long, byte[]>weigher((key, page) -> page.length + 100)
          .build();

  Archive(BlockStore store) {
    this.store = store;
  }

  /** The blocks of a segment that may hold matches, and the terms to find them by. */
  record Candidates(List<Extent> blocks, Cover cover) {}

  /** Replaces the tail's rows by a segment, in one sync. */
  Segment seal(Tail tail) {
    List<StoredEvent> events = tail.events(tail.start(), tail.end());
    var extents = new ArrayList<Extent>();
    var blockOfRow = new byte[events.size()];
    var streamEnds = new TreeMap<String, Long>();
    long blockWeight = tail.weight() / Segment.MAX_BLOCKS + 1;
    long weight = 0;
    int first = 0;
    for (int row = 0; row < events.size(); row++) {
      Metadata meta = events.get(row).meta();
      boolean last = row + 1 == events.size();
      blockOfRow[row] = (byte) extents.size();
      if (last || !events.get(row + 1).meta().stream().equals(meta.stream())) {
        streamEnds.put(meta.stream(), meta.offset() + 1);
      }
      weight += events.get(row).weight();
      if (last || weight >= blockWeight) {
        extents.add(writeBlock(tail.start() + first, events.subList(first, row + 1)));
        first = row + 1;
        weight = 0;
      }
    }
    int pageCount = tail.termCount() / TERMS_PER_PAGE + 1;
    Segment segment = Segment.of(extents, streamEnds, pageCount, new TermFilter(tail.termCount()));
    writePostings(segment, tail, blockOfRow);
    store.put(Shelf.SEGMENTS, tail.start(), Frames.compressed(segment.encode()));
    store.clear(Shelf.TAIL);
    store.sync();
    return segment;
  }

  Candidates candidates(Segment segment, Search search, long from, long to) {
    Cover cover = search.cover(term -> Long.bitCount(blocksWith(segment, term)));
    long mask = cover.isEverything() ? -1 : 0;
    for (String term : cover.terms()) mask |= blocksWith(segment, term);
    var found = new ArrayList<Extent>();
    for (int i = 0; i < segment.blocks().size(); i++) {
      Extent block = segment.blocks().get(i);
      if ((mask & (1L << i)) != 0 && block.overlaps(from, to) && search.mayMatch(block))
        found.add(block);
    }
    return new Candidates(found, cover);
  }

  EventBlock block(Extent extent) {
    return blocks.get(extent.start(), key -> EventBlock.decode(read(Shelf.BLOCKS, key)));
  }

  /** The content of a stored frame, or an error that says where the damage is. */
  static byte[] open(Shelf shelf, long key, byte @Nullable [] frame) {
    if (frame == null) throw damaged(shelf, key, "it is missing");
    try {
      return Frames.open(frame);
    } catch (DamagedDataException e) {
      throw damaged(shelf, key, String.valueOf(e.getMessage()));
    }
  }

  static StorageException damaged(Shelf shelf, long key, String reason) {
    return new StorageException(
        ("The log is damaged at row %d of %s: %s. Restore the folder from a backup, "
                + "or start on an empty one and let the swarm fill it.")
            .formatted(key, shelf, reason));
  }

  private Extent writeBlock(long start, List<StoredEvent> events) {
    store.put(Shelf.BLOCKS, start, Frames.compressed(EventBlock.encode(events)));
    return Extent.of(start, events);
  }

  private void writePostings(Segment segment, Tail tail, byte[] blockOfRow) {
    var postings = new ByteWriter[segment.pages()];
    Arrays.setAll(postings, page -> new ByteWriter());
    var posting = ByteBuffer.allocate(POSTING_BYTES);
    tail.forEachTerm(
        (term, rows) -> {
          long mask = 0;
          for (int row : rows) mask |= 1L << blockOfRow[row];
          segment.filter().add(term);
          posting.clear().putInt(term.hashCode()).putLong(mask);
          postings[pageOf(segment, term)].writeRaw(posting.array());
        });
    for (int page = 0; page < postings.length; page++) {
      store.put(Shelf.POSTINGS, keyOf(segment, page), Frames.compressed(postings[page].toBytes()));
    }
  }

  /** Terms are told apart by hash alone. A clash only adds candidates. */
  private long blocksWith(Segment segment, String term) {
    if (!segment.mayHave(term)) return 0;
    var page =
        ByteBuffer.wrap(
            pages.get(keyOf(segment, pageOf(segment, term)), key -> read(Shelf.POSTINGS, key)));
    int hash = term.hashCode();
    long mask = 0;
    for (int at = 0; at < page.limit(); at += POSTING_BYTES) {
      if (page.getInt(at) == hash) mask |= page.getLong(at + Integer.BYTES);
    }
    return mask;
  }

  private byte[] read(Shelf shelf, long key) {
    return open(shelf, key, store.get(shelf, key));
  }

  private static int pageOf(Segment segment, String term) {
    return (int) ((TermFilter.hash(term) >>> 33) % segment.pages());
  }

  private static long keyOf(Segment segment, int page) {
    return (segment.extent().start() << PAGE_BITS) | page;
  }
}
