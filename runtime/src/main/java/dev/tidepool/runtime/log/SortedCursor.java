package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Merges the blocks and the tail into one order. A segment or block is opened only when the merge
 * reaches its first rank, so the cost follows what is read and not the size of the log.
 */
final class SortedCursor implements Cursor {
  // Blocks whose ranks overlap are open at once. Past this, each keeps only its next few events.
  private static final long MAX_HELD_BYTES = 8 << 20;
  private static final int FEW = 16;
  private static final int OBJECT_BYTES = 256;

  private final LogView view;
  private final Search search;
  private final Scan scan;
  private final PriorityQueue<Unopened> unopened = new PriorityQueue<>(1);
  private final PriorityQueue<Run> runs = new PriorityQueue<>(1);
  private long heldBytes;
  private final BlockLoader loader;

  private record Unopened(long firstRank, Runnable open) implements Comparable<Unopened> {
    @Override
    public int compareTo(Unopened other) {
      return Long.compare(firstRank, other.firstRank);
    }
  }

  SortedCursor(LogView view, Search search, Scan scan) {
    this.view = view;
    loader = new BlockLoader(view);
    this.search = search;
    this.scan = scan;
    for (int i = view.segmentAt(scan.from()); i < view.segments().size(); i++) {
      Segment segment = view.segments().get(i);
      if (scan.reaches(segment.extent()) && search.mayMatch(segment)) {
        unopened.add(new Unopened(scan.firstRank(segment.extent()), () -> openSegment(segment)));
      }
    }
    // A read of the oldest events may end before it gets there.
    if (unopened.isEmpty() || scan.descending()) openTail();
    else unopened.add(new Unopened(view.tail().lowest(scan.order()), this::openTail));
  }

  @Override
  public @Nullable StoredEvent next() {
    while (!unopened.isEmpty()
        && (runs.isEmpty() || unopened.element().firstRank <= scan.rank(runs.element().head()))) {
      Unopened next = unopened.remove();
      try {
        next.open.run();
      } catch (DamagedLogException e) {
        unopened.add(next);
        throw e;
      }
    }
    Run run = runs.peek();
    if (run == null) return null;
    // A run that is alone keeps its place.
    boolean isAlone = runs.size() == 1;
    if (!isAlone) runs.remove();
    StoredEvent event = run.events.get(run.next++);
    if (run.next == run.events.size()) {
      if (isAlone) runs.remove();
      run.finished.run();
    } else if (!isAlone) {
      runs.add(run);
    }
    return event;
  }

  private void openTail() {
    Tail tail = view.tail();
    long from = scan.from();
    Metadata start = scan.start();
    if (start != null && !scan.descending()) {
      from = Math.max(from, tail.firstReaching(scan.order(), scan.rank(start), view.end()));
    }
    List<StoredEvent> events = sorted(tail.events(tail.rows(search, from, view.end())), scan);
    if (!events.isEmpty()) runs.add(new Run(events, () -> {}));
  }

  private void openSegment(Segment segment) {

    Archive.Candidates candidates =
        view.archive().candidates(segment, search, scan.from(), view.end());
    var blocks = new ArrayList<>(candidates.blocks());
    blocks.removeIf(block -> !scan.reaches(block));
    blocks.sort(Comparator.comparingLong(scan::firstRank));
    if (!blocks.isEmpty()) openLater(blocks, candidates.cover());
  }

  /** Each block is queued only once the one before it has been opened. */
  private void openLater(List<Extent> blocks, Cover cover) {
    Runnable open =
        () -> {
          openBlock(blocks, cover, scan);
          if (blocks.size() > 1) openLater(blocks.subList(1, blocks.size()), cover);
        };
    unopened.add(new Unopened(scan.firstRank(blocks.get(0)), open));
  }

  private void openBlock(List<Extent> coming, Cover cover, Scan part) {
    Extent extent = coming.get(0);
    EventBlock block = loader.openFirst(coming);
    List<StoredEvent> events =
        sorted(block.events(view.rowsOf(block, extent, cover, scan.from())), part);
    if (events.isEmpty()) return;
    if (heldBytes > MAX_HELD_BYTES && events.size() > FEW) {
      Metadata last = events.get(FEW - 1).meta();
      var rest =
          new Unopened(
              scan.rank(last), () -> openBlock(List.of(extent), cover, scan.startingAfter(last)));
      runs.add(new Run(List.copyOf(events.subList(0, FEW)), () -> unopened.add(rest)));
    } else {
      long bytes = (long) events.size() * (OBJECT_BYTES + block.bytesPerEvent());
      heldBytes += bytes;
      runs.add(new Run(events, () -> heldBytes -= bytes));
    }
  }

  private List<StoredEvent> sorted(List<StoredEvent> candidates, Scan part) {
    var events = new ArrayList<StoredEvent>(candidates.size());
    for (StoredEvent event : candidates) {
      if (part.reaches(event.meta()) && search.matches(event.meta())) events.add(event);
    }
    events.sort((a, b) -> scan.compare(a.meta(), b.meta()));
    return events;
  }

  /** The sorted matches of one source. */
  private final class Run implements Comparable<Run> {
    final List<StoredEvent> events;
    final Runnable finished;
    int next;

    Run(List<StoredEvent> events, Runnable finished) {
      this.events = events;
      this.finished = finished;
    }

    Metadata head() {
      return events.get(next).meta();
    }

    @Override
    public int compareTo(Run other) {
      return scan.compare(head(), other.head());
    }
  }
}
