package dev.tidepool.runtime.pond;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.tidepool.Event;
import dev.tidepool.Metadata;
import dev.tidepool.NewEvent;
import dev.tidepool.OffsetMap;
import dev.tidepool.Pond;
import dev.tidepool.Query;
import dev.tidepool.Tag;
import dev.tidepool.Tags;
import dev.tidepool.Twin;
import dev.tidepool.Where;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.PondFixture;
import dev.tidepool.runtime.fixtures.Recorder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PublishTest extends PondFixture {
  @Test
  void l6_theLargestEventAndBatchAreStoredAndOneByteMoreIsRefused() {
    // A tag of one byte, and five bytes in which CBOR gives the length.
    NewEvent largest = Tags.named("t").event(new byte[Pond.MAX_EVENT_BYTES - 6]);
    var fullBatch =
        new ArrayList<>(Collections.nCopies(Pond.MAX_BATCH_BYTES / Pond.MAX_EVENT_BYTES, largest));
    assertThat(pond.publish(fullBatch).join()).hasSize(16);

    assertThatThrownBy(() -> pond.publish(Tags.named("tt").event(largest.payload())))
        .hasMessageContaining("takes 1048577 bytes, and the limit is 1048576");
    fullBatch.add(Tags.named().event(0));
    assertThatThrownBy(() -> pond.publish(fullBatch))
        .hasMessageContaining("17 events in 16777217 bytes");
    assertThatThrownBy(
            () ->
                pond.publish(Collections.nCopies(Pond.MAX_BATCH_EVENTS + 1, Tags.named().event(0))))
        .hasMessageContaining("100001 events");
    NewEvent manyTags =
        Tags.named(IntStream.range(0, 1_000).mapToObj(String::valueOf).toList()).event(0);
    assertThatThrownBy(() -> pond.publish(Collections.nCopies(2_001, manyTags)))
        .hasMessageContaining("2001000 tags");
    reopen();
    assertThat(pond.query(Tag.of("t", byte[].class)))
        .hasSize(16)
        .allMatch(event -> event.payload().length == Pond.MAX_EVENT_BYTES - 6);
  }

  @Test
  void l7_manyThreadsLeaveNoGapsAndARestartChangesNothing() throws InterruptedException {
    var threads = new ArrayList<Thread>();
    for (int t = 0; t < 8; t++) {
      String account = "thread" + t;
      threads.add(
          new Thread(
              () ->
                  IntStream.range(0, 3_000)
                      .mapToObj(
                          i ->
                              pond.publish(
                                  List.of(
                                      entry(account, new Ledger.Paid(2 * i)),
                                      entry(account, new Ledger.Paid(2 * i + 1)))))
                      .toList()
                      .forEach(CompletableFuture::join)));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) thread.join();
    OffsetMap offsets = pond.offsets();
    reopen();

    assertThat(pond.offsets()).isEqualTo(offsets);
    List<Event<Ledger.Entry>> all = pond.query(Ledger.ACCOUNT).toList();
    assertThat(all.stream().map(event -> event.meta().offset()).toList())
        .isEqualTo(LongStream.range(0, 48_000).boxed().toList());
    assertThat(all.stream().map(event -> event.meta().lamport()).distinct()).hasSize(48_000);
    for (int i = 0; i < all.size(); i += 2)
      assertThat(all.get(i + 1).meta().tags()).isEqualTo(all.get(i).meta().tags());
    assertThat(pond.query(Ledger.ACCOUNT.withId("thread3")).map(Event::payload).toList())
        .isEqualTo(IntStream.range(0, 6_000).mapToObj(Ledger.Paid::new).toList());
  }

  @Test
  void l7_eachRunThatPublishesHasAStreamAndLamportsRiseAcrossRuns() {
    assertThat(pond.publish(List.of()).join()).isEmpty();
    reopen();
    assertThat(pond.offsets()).isEqualTo(OffsetMap.EMPTY);
    Metadata first = book("a", new Ledger.Paid(1));
    Metadata ahead = arrive(first.lamport() + 1_000_000_000_000L, entry("a", new Ledger.Paid(1)));
    reopen();
    Metadata second = book("a", new Ledger.Paid(1));

    assertThat(second.lamport()).isGreaterThan(ahead.lamport());
    assertThat(second.stream()).startsWith(pond.nodeId() + "-").isNotEqualTo(first.stream());
    assertThat(pond.offsets().highest())
        .containsOnly(
            Map.entry(first.stream(), 0L),
            Map.entry(ahead.stream(), 0L),
            Map.entry(second.stream(), 0L));
    assertThat(pond.query(Ledger.ACCOUNT.local()).map(Event::meta)).containsExactly(first, second);
  }

  @Test
  void l8_aRetryOnOneNodeGivesBackTheStoredEvents() {
    List<NewEvent> batch =
        NewEvent.withKeys(
            "payday", List.of(entry("a", new Ledger.Paid(5)), entry("a", new Ledger.Paid(7))));
    var inFlight = pond.publish(batch);
    List<Metadata> stored = pond.publish(batch).join();
    assertThat(inFlight.join()).isEqualTo(stored);
    payOnes("filler", 60_000);
    reopen();

    NewEvent bonus = entry("a", new Ledger.Paid(100)).withKey("bonus");
    List<Metadata> mixed =
        pond.publish(List.of(batch.get(1), bonus, entry("a", new Ledger.Paid(1)), bonus)).join();
    assertThat(mixed.get(0)).isEqualTo(stored.get(1));
    assertThat(mixed.get(3)).isEqualTo(mixed.get(1));
    assertThat(mixed.get(2).offset()).isEqualTo(1);
    assertThat(pond.register(new Ledger()).spawn("a").state().join().balance()).isEqualTo(113);
  }

  @Test
  void l8_aKeyThatTwoCutOffNodesAcceptedCountsOnce() {
    Twin<Ledger.Account> twin = pond.register(new Ledger()).spawn("a");
    var delivered = new Recorder<Event<Ledger.Entry>>();
    pond.subscribe(Ledger.ACCOUNT, delivered);
    Metadata ours = pond.publish(entry("a", new Ledger.Paid(5)).withKey("invoice-1")).join();
    OffsetMap beforeHealing = pond.offsets();
    assertThat(twin.state().join().balance()).isEqualTo(5);

    Metadata earlier =
        arrive(ours.lamport() - 1, entry("a", new Ledger.Paid(6)).withKey("invoice-1"));
    arrive(ours.lamport() + 1, entry("a", new Ledger.Paid(7)).withKey("invoice-1"));
    Metadata last = book("b", new Ledger.Paid(1));

    assertThat(twin.state().join().balance()).isEqualTo(6);
    delivered.awaitLast(event -> event.meta().equals(last));
    assertThat(delivered.seen).extracting(Event::meta).containsExactly(ours, last);
    reopen();
    assertThat(pond.query(Ledger.ACCOUNT.withId("a")).map(Event::meta)).containsExactly(earlier);
    assertThat(pond.query(Query.of(Ledger.ACCOUNT).upTo(beforeHealing)).map(Event::meta))
        .containsExactly(ours);
    assertThat(pond.register(new Ledger()).spawn("a").state().join().balance()).isEqualTo(6);
  }

  @Test
  void t9_anEmptyTagIsRefusedAndNoTagsAreFine() {
    assertThatThrownBy(() -> pond.publish(Tags.named("ok", ""), 1))
        .hasMessage("A tag must not be empty.");
    pond.publish(Tags.named(), Map.of("n", 1)).join();
    assertThat(pond.query(Where.allEvents()).map(Event::payload)).containsExactly(Map.of("n", 1));
    assertThat(pond.query(Where.none())).isEmpty();
    assertThat(pond.query(Ledger.ACCOUNT)).isEmpty();
  }

  @Test
  void oneBadEventRefusesItsWholeBatch() {
    assertThatThrownBy(
            () ->
                pond.publish(
                    List.of(entry("a", new Ledger.Paid(1)), Tags.named("t").event(new Object()))))
        .isInstanceOf(IllegalArgumentException.class);
    book("b", new Ledger.Paid(1));
    assertThat(pond.offsets().eventCount()).isEqualTo(1);
  }

  @Test
  void codeChainedToAPublishMayWaitForTheNext() {
    Metadata second =
        pond.publish(entry("a", new Ledger.Paid(1)))
            .thenApply(first -> book("a", new Ledger.Paid(2)))
            .join();
    assertThat(second.offset()).isEqualTo(1);
  }

  @Test
  void eventsCarryTheAppId() {
    book("a", new Ledger.Paid(1));
    reopen(builder -> builder.appId("com.example.till"));
    Metadata stamped = book("a", new Ledger.Paid(2));
    assertThat(pond.query(Ledger.ACCOUNT.fromApp("com.example.till")).map(Event::meta))
        .containsExactly(stamped);
  }
}
