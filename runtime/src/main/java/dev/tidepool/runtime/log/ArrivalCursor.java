package dev.tidepool.runtime.log;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads in order of arrival, in which each stream ascends and each batch is contiguous. */
public final class ArrivalCursor implements Cursor {
  private final LogView view;
  private final Search search;
  private final List<Extent> blocks = new ArrayList<>();
  private final BlockLoader loader;
  private Cover cover = Cover.EVERYTHING;
  private int nextSegment;
  private boolean inTail;
  private @Nullable EventBlock block;
  private List<StoredEvent> built = List.of();
  private long sourceStart;
  private int[] rows = {};
  private int nextRow;
  private long position;

  ArrivalCursor(LogView view, Search search, long from) {
    this.view = view;
    loader = new BlockLoader(view);
    this.search = search;
    this.position = from;
    this.nextSegment = view.segmentAt(from);
  }

  @Override
  public @Nullable StoredEvent next() {
    do {
      while (nextRow < rows.length) {
        int row = rows[nextRow];
        if (nextRow == 0 && block != null) built = block.events(rows);
        StoredEvent event = block == null ? view.tail().event(row) : built.get(nextRow);
        nextRow++;
        if (search.matches(event.meta())) {
          position = sourceStart + row + 1;
          return event;
        }
      }
    } while (openNextSource());
    position = Math.max(position, view.end());
    return null;
  }

  /**
   * The next events as the stored block that they make up, which spares unpacking them. If they are
   * not just that, it gives null, and {@link #next} gives the first of them.
   */
  public @Nullable EventBlock nextBlock() {
    if (nextRow < rows.length || !openNextSource()) return null;
    EventBlock whole = block;
    if (whole == null || rows.length < whole.size() || !search.matchesAll(whole)) return null;
    nextRow = rows.length;
    position = sourceStart + rows.length;
    return whole;
  }

  /** Where to resume: just past the last event given, or the log's end once null was given. */
  public long position() {
    return position;
  }

  /**
   * Goes past the block at which {@link #next} has just failed, and tells what it holds. The caller
   * must not take later events of those streams for the next ones.
   */
  public List<Span> skipDamagedBlock() {
    long start = blocks.remove(0).start();
    try {
      return view.manifestAt(start).streams();
    } catch (DamagedLogException e) {
      // Then it may hold any event of its segment.
      return view.segmentWith(start).streamEnds().entrySet().stream()
          .map(end -> new Span(end.getKey(), 0, end.getValue()))
          .toList();
    }
  }

  private boolean openNextSource() {
    if (inTail) return false;
    while (blocks.isEmpty() && nextSegment < view.segments().size()) {
      Segment segment = view.segments().get(nextSegment++);
      if (!search.mayMatch(segment)) continue;
      Archive.Candidates candidates =
          view.archive().candidates(segment, search, position, view.end());
      blocks.addAll(candidates.blocks());
      cover = candidates.cover();
    }
    if (blocks.isEmpty()) {
      inTail = true;
      block = null;
      sourceStart = view.tail().start();
      rows = view.tail().rows(search, position, view.end());
    } else {
      block = loader.openFirst(blocks);
      Extent extent = blocks.remove(0);
      sourceStart = extent.start();
      rows = view.rowsOf(block, extent, cover, position);
    }
    nextRow = 0;
    return true;
  }
}
