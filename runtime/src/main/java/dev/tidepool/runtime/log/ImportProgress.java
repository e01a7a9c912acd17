package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.Tags;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How far one import has come on this node. It is stored in the same commit as the events that it
 * counts, so the two agree after any crash, and in any backup.
 */
public final class ImportProgress {
  static final ImportProgress NONE = new ImportProgress(0, new TreeMap<>());

  private final long rows;
  private final NavigableMap<Long, Long> lastLamportsByFirst;

  private ImportProgress(long rows, NavigableMap<Long, Long> lastLamportsByFirst) {
    this.rows = rows;
    this.lastLamportsByFirst = lastLamportsByFirst;
  }

  /** How many of the import's events are dealt with, counting those whose key was already held. */
  public long rows() {
    return rows;
  }

  /**
   * An event with this tag and a later timestamp that the import did not write itself. History that
   * is imported now would sort after it.
   */
  public Optional<Metadata> newerEvent(LogView log, String tag, long timestampMicros) {
    var lastOfItsTime = new Metadata(Long.MAX_VALUE, "", 0, timestampMicros, "", List.of(), null);
    return log
        .read(Scan.of(new Selection.Tagged(tag), Order.TIME).startingAfter(lastOfItsTime))
        .stream()
        .map(StoredEvent::meta)
        .filter(event -> !wrote(log, event))
        .findFirst();
  }

  /** Whether the log has this very event from elsewhere, such as an import of an older file. */
  public boolean isHeldAlready(LogView log, Draft row) {
    Scan scan = Scan.of(Tags.named(row.tags()).selection(), Order.TIME);
    Long time = row.timestampMicros();
    if (time != null) scan = scan.startingAt(new Metadata(0, "", 0, time, "", List.of(), null));
    return log.read(scan).stream()
        .takeWhile(event -> time == null || event.meta().timestampMicros() == time)
        .anyMatch(event -> row.isStoredAs(event) && !wrote(log, event.meta()));
  }

  /** After a batch of so many rows, of which these events were stored. */
  ImportProgress after(int batchRows, List<StoredEvent> stored) {
    var spans = new TreeMap<>(lastLamportsByFirst);
    if (!stored.isEmpty()) {
      spans.put(stored.get(0).meta().lamport(), stored.get(stored.size() - 1).meta().lamport());
    }
    return new ImportProgress(rows + batchRows, spans);
  }

  void writeTo(ByteWriter out) {
    out.writeNumber(rows);
    lastLamportsByFirst.forEach(
        (first, last) -> {
          out.writeNumber(first);
          out.writeNumber(last - first);
        });
  }

  static ImportProgress readFrom(ByteReader in) {
    long rows = in.readNumber();
    var spans = new TreeMap<Long, Long>();
    while (in.remaining() > 0) {
      long first = in.readNumber();
      spans.put(first, first + in.readNumber());
    }
    return new ImportProgress(rows, spans);
  }

  private boolean wrote(LogView log, Metadata event) {
    Map.Entry<Long, Long> span = lastLamportsByFirst.floorEntry(event.lamport());
    return span != null && event.lamport() <= span.getValue() && log.identity().test(event);
  }
}
