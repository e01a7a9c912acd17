package dev.tidepool.runtime.log;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Writes a tail as a segment, and reads segments' blocks and postings back through a cache. */
final class Archive {
  private static final int TERMS_PER_PAGE = 128;
  private static final int PAGE_BITS = 20;
  private static final int MIN_EVENTS_TO_LOAD_EARLY = 64;
  private static final long ALL_BLOCKS = -1;
  private static final long CACHE_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  private final Shelves shelves;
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

  Archive(Shelves shelves) {
    this.shelves = shelves;
  }

  /** The blocks of a segment that may hold matches, and the terms to find them by. */
  record Candidates(List<Extent> blocks, Cover cover) {}

  /** Reads what stays in memory of each segment. */
  List<Segment> loadSegments() {
    var segments = new ArrayList<Segment>();
    shelves
        .readAll(Shelf.SEGMENTS)
        .forEach(
            (start, row) -> {
              long expected = Segment.endOf(segments);
              if (start != expected)
                throw Damage.beyondRepair(new Damage.Place(Shelf.SEGMENTS, expected));
              segments.add(Segment.decode(start, row));
            });
    return segments;
  }

  /** Leaves the sync to the caller. */
  Segment write(NewSegment content) {
    var extents = new ArrayList<Extent>();
    var manifests = new ArrayList<Manifest>();
    for (PlacedBlock placed : content.blocks()) {
      shelves.put(Shelf.BLOCKS, placed.extent().start(), placed.block().bytes());
      extents.add(placed.extent());
      manifests.add(placed.manifest());
    }
    int terms = content.masks().size();
    var filter = new TermFilter(terms);
    content.masks().keySet().forEach(filter::add);
    Segment segment = describe(extents, manifests, terms / TERMS_PER_PAGE + 1, filter);
    writePostings(segment, content);
    return segment;
  }

  /** Writes a segment of one block whose events have yet to be fetched. */
  Segment writeMissing(Extent extent, TermFilter filter, Manifest manifest) {
    return describe(List.of(extent), List.of(manifest), 0, filter);
  }

  void rewritePostings(Segment segment) {
    writePostings(
        segment,
        NewSegment.of(
            segment.extent().start(), segment.blocks().stream().map(this::block).toList()));
  }

  /** Reads all of a segment's rows from the disk, and notes those that are damaged. */
  void check(Segment segment) {
    shelves.check(Shelf.SEGMENTS, segment.extent().start());
    shelves.check(Shelf.MANIFESTS, segment.extent().start());
    for (Extent block : segment.blocks()) shelves.check(Shelf.BLOCKS, block.start());
    for (int page = 0; page < segment.pages(); page++)
      shelves.check(Shelf.POSTINGS, keyOf(segment, page));
  }

  /** The manifest of the segment's block that starts at the position. */
  Manifest manifest(Segment segment, long start) {
    var in = new ByteReader(shelves.read(Shelf.MANIFESTS, segment.extent().start()));
    for (Extent block : segment.blocks()) {
      Manifest manifest = Manifest.read(in);
      if (block.start() == start) return manifest;
    }
    throw new IllegalArgumentException("No block starts at " + start);
  }

  Candidates candidates(Segment segment, Search search, long from, long to) {
    var masks = new HashMap<String, Long>();
    ToLongFunction<String> maskOf =
        term -> masks.computeIfAbsent(term, unused -> blocksWith(segment, term));
    Cover cover = search.cover(term -> Long.bitCount(maskOf.applyAsLong(term)));
    long mask = cover.isEverything() ? ALL_BLOCKS : 0;
    for (String term : cover.terms()) mask |= maskOf.applyAsLong(term);
    var found = new ArrayList<Extent>();
    for (int i = 0; i < segment.blocks().size(); i++) {
      Extent block = segment.blocks().get(i);
      if ((mask & Segment.maskOfBlock(i, segment.blocks().size())) != 0
          && block.overlaps(from, to)
          && search.mayMatch(block)) found.add(block);
    }
    return new Candidates(found, cover);
  }

  EventBlock block(Extent extent) {
    return blocks.get(extent.start(), key -> EventBlock.decode(shelves.read(Shelf.BLOCKS, key)));
  }

  /** Reads blocks in one go, by their starts. It gives none if the first is in the cache. */
  Map<Long, EventBlock> load(List<Extent> extents) {
    if (isCached(extents.get(0))) return Map.of();
    var keys = new ArrayList<Long>();
    for (Extent extent : extents) {
      // A block of few events may be huge.
      if (extent.end() - extent.start() >= MIN_EVENTS_TO_LOAD_EARLY && !isCached(extent))
        keys.add(extent.start());
    }
    var loaded = new HashMap<Long, EventBlock>();
    if (!keys.isEmpty())
      shelves
          .readSound(Shelf.BLOCKS, keys)
          .forEach((key, bytes) -> loaded.put(key, EventBlock.decode(bytes)));
    blocks.putAll(loaded);
    return loaded;
  }

  private boolean isCached(Extent extent) {
    return blocks.asMap().containsKey(extent.start());
  }

  byte @Nullable [] cachedBlock(long start) {
    EventBlock block = blocks.getIfPresent(start);
    return block == null ? null : block.bytes();
  }

  /** Where the segment starts that a page of postings belongs to. */
  static long positionOfPage(long key) {
    return key >>> PAGE_BITS;
  }

  private Segment describe(
      List<Extent> extents, List<Manifest> manifests, int pageCount, TermFilter filter) {
    var streamEnds = new TreeMap<String, Long>();
    var out = new ByteWriter();
    for (Manifest manifest : manifests) {
      for (Span span : manifest.spans()) streamEnds.put(span.stream(), span.to());
      manifest.write(out);
    }
    Segment segment = Segment.of(extents, streamEnds, pageCount, filter);
    shelves.putCompressed(Shelf.MANIFESTS, segment.extent().start(), out.toBytes());
    shelves.putCompressed(Shelf.SEGMENTS, segment.extent().start(), segment.encode());
    return segment;
  }

  private void writePostings(Segment segment, NewSegment content) {
    var postings = new Postings[segment.pages()];
    Arrays.setAll(postings, page -> new Postings());
    content
        .masks()
        .forEach(
            (term, mask) -> {
              var probe = TermFilter.Probe.of(term);
              postings[pageOf(segment, probe)].add(probe, mask[0]);
            });
    for (int page = 0; page < postings.length; page++)
      shelves.put(Shelf.POSTINGS, keyOf(segment, page), postings[page].encode());
  }

  private long blocksWith(Segment segment, String term) {
    var probe = TermFilter.Probe.of(term);
    if (!segment.filter().mayHave(probe)) return 0;
    if (segment.pages() == 0) return ALL_BLOCKS;
    try {
      return Postings.maskOf(
          probe,
          pages.get(
              keyOf(segment, pageOf(segment, probe)), key -> shelves.read(Shelf.POSTINGS, key)));
    } catch (DamagedLogException e) {
      // Until the page is made anew, the read is only slower.
      return ALL_BLOCKS;
    }
  }

  private static int pageOf(Segment segment, TermFilter.Probe term) {
    return Math.floorMod(term.hash(), segment.pages());
  }

  private static long keyOf(Segment segment, int page) {
    return (segment.extent().start() << PAGE_BITS) | page;
  }
}
