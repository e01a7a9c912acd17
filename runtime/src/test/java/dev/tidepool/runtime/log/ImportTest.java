package dev.tidepool.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ImportTest {
  private static final long ID = -7;

  private final MemoryBlockStore store = new MemoryBlockStore();
  private final Random random = new Random(1);
  private EventLog log;
  private LogWriter writer;

  @BeforeEach
  void start() {
    log = EventLog.open(store, random, 200);
    writer = new LogWriter(log, Clock.SYSTEM, Runnable::run);
  }

  @Test
  void anImportGoesOnAfterARestartWhereverItsBatchesAreCut() {
    List<Draft> rows = List.of(at(5), at(5), at(3), at(9), at(9));
    assertThat(writer.importRows(ID, 0, rows.subList(0, 3)).join()).hasValue(3);
    start();

    assertThat(log.importProgress(ID).rows()).isEqualTo(3);
    assertThat(writer.importRows(ID, 0, rows.subList(0, 2)).join()).hasValue(0);
    assertThat(writer.importRows(ID, 2, rows.subList(2, 5)).join()).hasValue(2);
    assertThat(timestamps()).containsExactly(5L, 5L, 3L, 9L, 9L);
  }

  @Test
  void rowsAfterAGapAreTurnedAway() {
    assertThat(writer.importRows(ID, 1, List.of(at(5))).join()).isEmpty();
    assertThat(log.end()).isZero();
  }

  @Test
  void rowsWhoseKeysAreHeldCountAsDone() {
    var keyed = new Draft("app", List.of("order:1"), "key", new byte[] {1}, 5L);
    writer.publish(List.of(keyed)).join();
    start();

    assertThat(writer.importRows(ID, 0, List.of(keyed)).join()).hasValue(0);
    start();
    assertThat(writer.importRows(ID, 1, List.of(at(6))).join()).hasValue(1);
    assertThat(timestamps()).containsExactly(5L, 6L);
  }

  @Test
  void onlyOthersEventsCountAsNewer() {
    writer.importRows(ID, 0, List.of(at(50))).join();
    writer.publish(List.of(at(30))).join();
    writer.importRows(ID, 1, List.of(at(60))).join();
    start();

    ImportProgress own = log.importProgress(ID);
    assertThat(own.newerEvent(log.view(), "order:1", 29).map(Metadata::timestampMicros))
        .contains(30L);
    assertThat(own.newerEvent(log.view(), "order:1", 30)).isEmpty();
    assertThat(own.newerEvent(log.view(), "order:2", 0)).isEmpty();
    assertThat(log.importProgress(ID + 1).newerEvent(log.view(), "order:1", 30)).isPresent();
  }

  private static Draft at(long timestamp) {
    return new Draft("app", List.of("order:1"), null, new byte[] {1}, timestamp);
  }

  private Stream<Long> timestamps() {
    return log.view().read(Scan.of(Selection.ALL, Order.LOG)).stream()
        .map(event -> event.meta().timestampMicros());
  }
}
