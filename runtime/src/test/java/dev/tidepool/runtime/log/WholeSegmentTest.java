package dev.tidepool.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Metadata;
import dev.tidepool.Selection;
import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A backlog from a peer is stored as a segment, without being unpacked. */
class WholeSegmentTest {
  private final MemoryBlockStore disk = new MemoryBlockStore();
  private final EventLog log = EventLog.open(disk, new Random(1));
  private final LogWriter writer = new LogWriter(log, Clock.SYSTEM, Runnable::run);
  private final List<StoredEvent> backlog =
      IntStream.range(0, 2_000).mapToObj(WholeSegmentTest::event).toList();

  @Test
  void itIsFoundLikeAnyOtherEventsAlsoAfterARestart() {
    var heard = new ArrayList<StoredEvent>();
    Metadata before = publish(null);
    writer.onCommit((position, events) -> heard.addAll(events));

    writer.receiveBlocks(blocksOf(backlog)).join();

    assertThat(heard).isEqualTo(backlog);
    assertThat(log.view().tail().isEmpty()).isTrue();
    Metadata after = publish(null);
    assertThat(after.lamport()).isGreaterThan(backlog.get(1_999).meta().lamport());
    for (EventLog opened : List.of(log, EventLog.open(disk, new Random(2)))) {
      assertThat(opened.offsets().highest())
          .isEqualTo(Map.of("s-0", 999L, "s-1", 999L, before.stream(), 1L));
      for (int id = 0; id < 70; id++) {
        String tag = "part:" + id;
        assertThat(opened.view().arrivals(new Selection.Tagged(tag), 0).stream().toList())
            .isEqualTo(
                backlog.stream().filter(event -> event.meta().tags().contains(tag)).toList());
      }
    }
  }

  @Test
  void l8_itsKeysAreComparedWithTheLogAndWithEachOther() {
    publish("key-5");

    writer.receiveBlocks(blocksOf(backlog)).join();

    LogView reopened = EventLog.open(disk, new Random(2)).view();
    assertThat(
            backlog.stream()
                .map(StoredEvent::meta)
                .filter(reopened::sharesKey)
                .map(Metadata::idempotencyKey))
        .containsExactly("key-0", "key-5", "key-0");
  }

  @Test
  void oneThatRepeatsEventsIsStoredWithoutThem() {
    writer.receive(backlog.subList(0, 30)).join();

    writer.receiveBlocks(blocksOf(backlog)).join();

    assertThat(log.arrivals(0, stream -> 0).stream().toList()).isEqualTo(backlog);
  }

  @Test
  void l4_oneThatTheDiskRefusesLeavesNoTrace() {
    disk.limitTo(disk.usedBytes());
    assertThat(writer.receiveBlocks(blocksOf(backlog))).isCompletedExceptionally();
    assertThat(log.offsets().highest()).isEmpty();

    disk.limitTo(Long.MAX_VALUE);
    writer.receiveBlocks(blocksOf(backlog)).join();

    assertThat(EventLog.open(disk, new Random(2)).arrivals(0, stream -> 0).stream().toList())
        .isEqualTo(backlog);
  }

  private Metadata publish(String key) {
    return writer.publish(List.of(new Draft("test", List.of(), key, new byte[1]))).join().get(0);
  }

  private static List<EventBlock> blocksOf(List<StoredEvent> events) {
    return Cutter.cut(events, 1_200).stream().map(EventBlock::of).toList();
  }

  /** The first thousand have keys, and only the first of those comes again. */
  private static StoredEvent event(int number) {
    String key = number < 1_000 ? "key-" + number % 999 : null;
    List<String> tags =
        number % 50 == 7 ? List.of("part:" + number % 70) : List.of("part", "part:" + number / 30);
    var meta =
        new Metadata((1L << 52) + number, "s-" + number % 2, number / 2, number, "test", tags, key);
    return new StoredEvent(meta, Payloads.encode(Map.of("number", number)), true);
  }
}
