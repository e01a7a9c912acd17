package dev.tidepool.runtime.pond;

import dev.tidepool.Event;
import dev.tidepool.Metadata;
import dev.tidepool.OffsetMap;
import dev.tidepool.Query;
import dev.tidepool.Selection;
import dev.tidepool.runtime.codec.Decoder;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.Scan;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Answers a {@link Query} from the log. */
final class Queries {
  private Queries() {}

  static <E> Stream<Event<E>> run(EventLog log, Query<E> query) {
    OffsetMap upperBound = query.upperBound();
    if (upperBound != null) checkHeld(log, upperBound);
    LogView view = log.view();
    Selection selection = query.where().selection();
    Decoder<E> decoder = Decoder.of(query.where(), log.nodeId());
    Predicate<Metadata> inBounds = event -> upperBound == null || upperBound.contains(event);
    // A rival beyond the bound is no rival, or the same query would change its answer later.
    Predicate<Metadata> counts =
        event ->
            inBounds.test(event)
                && view.rivals(event, selection)
                    .filter(inBounds)
                    .noneMatch(rival -> query.order().compare(rival, event) < 0);
    Scan scan = Scan.of(selection, query.order());
    return view
        .read(query.descending() ? scan.backwards() : scan, query.lowerBound())
        .filter(
            event ->
                (upperBound == null && !view.sharesKey(event.meta())) || counts.test(event.meta()))
        .stream()
        .map(decoder::read)
        .filter(Optional::isPresent)
        .map(Optional::orElseThrow);
  }

  private static void checkHeld(EventLog log, OffsetMap upperBound) {
    upperBound
        .highest()
        .forEach(
            (stream, offset) -> {
              if (offset >= log.nextOffset(stream)) {
                throw new IllegalArgumentException(
                    "The upper bound reaches offset %d of %s, and this node holds that stream only up to %d. Ask again when it has caught up."
                        .formatted(offset, stream, log.nextOffset(stream) - 1));
              }
            });
  }
}
