package dev.tidepool.runtime.pond;

import dev.tidepool.Event;
import dev.tidepool.OffsetMap;
import dev.tidepool.Query;
import dev.tidepool.runtime.codec.Decoder;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.Scan;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers a {@link Query} from the log. */
final class Queries {
  private Queries() {}

  static <E> Stream<Event<E>> run(EventLog log, Query<E> query) {
    OffsetMap upperBound = query.upperBound();
    if (upperBound != null) log.checkHeld(upperBound);
    Decoder<E> decoder = Decoder.of(query.where(), log.identity());
    Scan scan = Scan.of(query.where().selection(), query.order());
    return log
        .view()
        .readCounted(query.descending() ? scan.backwards() : scan, query.lowerBound(), upperBound)
        .stream()
        .map(decoder::read)
        .filter(Optional::isPresent)
        .map(Optional::orElseThrow);
  }
}
