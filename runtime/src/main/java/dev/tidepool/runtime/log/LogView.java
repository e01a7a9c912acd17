package dev.tidepool.runtime.log;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Metadata;
import dev.tidepool.OffsetMap;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The log as it stood at one position. It never changes, and any thread may read it. */
public final class LogView {
  /** What all views of one log have in common. */
  record Shared(Identity identity, Archive archive, Set<String> sharedKeys) {}

  private final Shared shared;
  private final List<Segment> segments;
  private final Tail tail;
  private final long end;
  private final Runnable beforeBlock;

  LogView(Shared shared, List<Segment> segments, Tail tail, long end) {
    this(shared, segments, tail, end, () -> {});
  }

  private LogView(
      Shared shared, List<Segment> segments, Tail tail, long end, Runnable beforeBlock) {
    this.beforeBlock = beforeBlock;
    this.shared = shared;
    this.segments = segments;
    this.tail = tail;
    this.end = end;
  }

  public Identity identity() {
    return shared.identity;
  }

  /** The position that the next event will have. */
  public long end() {
    return end;
  }

  /** The log as it stood earlier. */
  public LogView before(long position) {
    return new LogView(shared, segments, tail, Math.min(end, position), beforeBlock);
  }

  /** The same view, whose reads run a check before each block. By throwing, it ends a long scan. */
  public LogView checking(Runnable check) {
    return new LogView(shared, segments, tail, end, check);
  }

  public Cursor read(Scan scan) {
    return new SortedCursor(this, selected(scan.selection()), scan);
  }

  /** Leaves out the events within the bound, and skips the segments that lie wholly within it. */
  public Cursor read(Scan scan, OffsetMap lowerBound) {
    if (lowerBound.highest().isEmpty()) return read(scan);
    var search =
        new Search.FromOffsets(
            selected(scan.selection()), stream -> lowerBound.offsetOf(stream) + 1);
    return new SortedCursor(this, search, scan);
  }

  /** The events between the bounds; a null upper bound is none. */
  public Cursor read(Scan scan, OffsetMap lowerBound, @Nullable OffsetMap upperBound) {
    if (upperBound == null) return read(scan, lowerBound);
    if (upperBound.highest().isEmpty()) return () -> null;
    return read(scan, lowerBound).filter(event -> upperBound.contains(event.meta()));
  }

  /** The same, but of those that share an idempotency key only the first in the scan's order. */
  public Cursor readCounted(Scan scan, OffsetMap lowerBound, @Nullable OffsetMap upperBound) {
    // A rival beyond the bound is none, or the same read would change its answer.
    Predicate<Metadata> inBound = rival -> upperBound == null || upperBound.contains(rival);
    return read(scan, lowerBound, upperBound)
        .filter(event -> !isRepeat(event.meta(), scan.selection(), scan.order(), inBound));
  }

  public ArrivalCursor arrivals(Selection selection, long from) {
    return new ArrivalCursor(this, selected(selection), from);
  }

  /** The events whose offset is at least the first wanted of their stream. */
  public ArrivalCursor arrivals(long from, ToLongFunction<String> firstWanted) {
    return new ArrivalCursor(
        this, new Search.FromOffsets(selected(Selection.ALL), firstWanted), from);
  }

  /**
   * Reads for a peer that has lost these spans: of each, what is held and sound from its start on.
   * It stops once it has so much weight.
   */
  public List<StoredEvent> readSpans(List<Span> spans, long maxWeight) {
    var open = new HashMap<String, Span>();
    for (Span span : spans) if (span.from() < span.to()) open.put(span.stream(), span);
    ArrivalCursor cursor =
        arrivals(0, stream -> open.containsKey(stream) ? open.get(stream).from() : Long.MAX_VALUE);
    var events = new ArrayList<StoredEvent>();
    for (long weight = 0; weight < maxWeight && !open.isEmpty(); ) {
      try {
        StoredEvent event = cursor.next();
        if (event == null) break;
        events.add(event);
        weight += event.weight();
        Metadata meta = event.meta();
        open.computeIfPresent(
            meta.stream(), (stream, span) -> meta.offset() + 1 < span.to() ? span : null);
      } catch (DamagedLogException e) {
        for (Span lost : cursor.skipDamagedBlock())
          open.computeIfPresent(
              lost.stream(), (stream, span) -> lost.to() <= span.from() ? span : null);
      }
    }
    return events;
  }

  /** A position before which the stream has no event from this offset on. */
  public long positionBefore(String stream, long offset) {
    return Math.min(end, tail.positionOf(stream, offset).orElse(0));
  }

  /** The events with this idempotency key, in order of arrival. */
  public ArrivalCursor withKey(String key) {
    return new ArrivalCursor(this, new Search.Keyed(key), 0);
  }

  /** True also if the answer lies in a damaged block. */
  boolean mayHoldKey(String key) {
    try {
      return withKey(key).next() != null;
    } catch (DamagedLogException e) {
      return true;
    }
  }

  /** Whether another event may have this one's idempotency key. It is quick, and seldom true. */
  public boolean sharesKey(Metadata event) {
    String key = event.idempotencyKey();
    return key != null && shared.sharedKeys.contains(key);
  }

  /** Whether a selected event with the same idempotency key comes before this one in the order. */
  public boolean isRepeat(Metadata event, Selection selection, Order order) {
    return isRepeat(event, selection, order, rival -> true);
  }

  private boolean isRepeat(
      Metadata event, Selection selection, Order order, Predicate<Metadata> counts) {
    return sharesKey(event)
        && rivals(event, selection)
            .filter(counts)
            .anyMatch(rival -> order.compare(rival, event) < 0);
  }

  /** Whether a selected event with the same idempotency key reached this node before this one. */
  public boolean arrivedAsRepeat(Metadata event, Selection selection) {
    return sharesKey(event) && !rivals(event, selection).findFirst().orElse(event).equals(event);
  }

  public boolean hasAtLeast(int count, Selection selection) {
    Cursor events = arrivals(selection, 0);
    int found = 0;
    while (found < count && events.next() != null) found++;
    return found == count;
  }

  /** The selected events that share this one's idempotency key, in order of arrival. */
  private Stream<Metadata> rivals(Metadata event, Selection selection) {
    return withKey(requireNonNull(event.idempotencyKey())).stream()
        .map(StoredEvent::meta)
        .filter(rival -> selection.matches(rival, identity()));
  }

  private Search selected(Selection selection) {
    return new Search.Selected(selection, Matchers.of(selection, identity()));
  }

  /** The log with one more segment. The tail must be empty. */
  LogView with(Segment added) {
    long newEnd = added.extent().end();
    return new LogView(
        shared,
        Stream.concat(segments.stream(), Stream.of(added)).toList(),
        tail.afresh(newEnd),
        newEnd);
  }

  List<Segment> segments() {
    return segments;
  }

  /**
   * The index of the first segment that ends after the position. Reads mostly begin near the end.
   */
  int segmentAt(long position) {
    if (position == 0) return 0;
    int index = segments.size();
    while (index > 0 && segments.get(index - 1).extent().end() > position) index--;
    return index;
  }

  long highest(Order order) {
    LongStream sealed = segments.stream().mapToLong(segment -> segment.extent().maxRank(order));
    return LongStream.concat(sealed, tail.highest(order, end).stream()).max().orElse(0);
  }

  Segment segmentWith(long position) {
    return segments.get(segmentAt(position));
  }

  Manifest manifestAt(long blockStart) {
    return shared.archive.manifest(segmentWith(blockStart), blockStart);
  }

  Tail tail() {
    return tail;
  }

  Archive archive() {
    return shared.archive;
  }

  void beforeBlock() {
    beforeBlock.run();
  }

  int[] rowsOf(EventBlock block, Extent extent, Cover cover, long from) {
    int first = (int) Math.max(0, from - extent.start());
    return block.rows(
        cover, first, (int) Math.max(first, Math.min(block.size(), end - extent.start())));
  }
}
