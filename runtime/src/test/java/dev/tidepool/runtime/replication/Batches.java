package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.log.Draft;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Events for tests of replication. */
public final class Batches {
  private Batches() {}

  /** The payloads do not compress, so their size shows on the wire. */
  public static List<Draft> random(Random random, int events, int payloadBytes) {
    var batch = new ArrayList<Draft>();
    for (int i = 0; i < events; i++) {
      var payload = new byte[payloadBytes];
      random.nextBytes(payload);
      batch.add(new Draft("test", List.of(), null, payload));
    }
    return batch;
  }

  /** In an order that is the same on every node. */
  public static List<StoredEvent> allOf(EventLog log) {
    return log.arrivals(0, stream -> 0).stream()
        .sorted(
            Comparator.comparing((StoredEvent event) -> event.meta().stream())
                .thenComparingLong(event -> event.meta().offset()))
        .toList();
  }
}
