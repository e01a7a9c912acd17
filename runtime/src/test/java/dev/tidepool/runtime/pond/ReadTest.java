package dev.tidepool.runtime.pond;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.tidepool.Event;
import dev.tidepool.Metadata;
import dev.tidepool.OffsetMap;
import dev.tidepool.Query;
import dev.tidepool.Subscription;
import dev.tidepool.runtime.fixtures.Eventually;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.PondFixture;
import dev.tidepool.runtime.fixtures.Recorder;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReadTest extends PondFixture {
  @Test
  void aQueryKeepsToItsBoundsAndDirection() {
    Metadata first = book("a", new Ledger.Paid(1));
    OffsetMap afterFirst = pond.offsets();
    Metadata second = book("a", new Ledger.Paid(2));
    OffsetMap afterSecond = pond.offsets();
    Metadata late = arrive(1, entry("a", new Ledger.Paid(3)));
    Query<Ledger.Entry> query = Query.of(Ledger.ACCOUNT);

    assertThat(pond.query(query).map(Event::meta)).containsExactly(late, first, second);
    assertThat(pond.query(query.newestFirst()).map(Event::meta))
        .containsExactly(second, first, late);
    assertThat(pond.query(query.after(afterFirst)).map(Event::meta)).containsExactly(late, second);
    assertThat(pond.query(query.after(afterFirst).upTo(afterSecond)).map(Event::meta))
        .containsExactly(second);
    assertThatThrownBy(() -> pond.query(query.upTo(new OffsetMap(Map.of("x-1", 0L)))))
        .hasMessageContaining("x-1");
  }

  @Test
  void aSubscriberGetsEachEventOnceAcrossTheSwitchToLive() {
    var subscribers = new ArrayList<Recorder<Event<Ledger.Entry>>>();
    for (int i = 0; i < 2_000; i++) {
      var unused = pond.publish(entry("a", new Ledger.Paid(i)));
      if (i % 200 != 0) continue;
      subscribers.add(new Recorder<>());
      pond.subscribe(Ledger.ACCOUNT, subscribers.get(i / 200));
    }
    for (Recorder<Event<Ledger.Entry>> subscriber : subscribers) {
      subscriber.awaitLast(event -> event.meta().offset() == 1_999);
      assertThat(subscriber.seen)
          .extracting(event -> event.meta().offset())
          .isEqualTo(LongStream.range(0, 2_000).boxed().toList());
    }
  }

  @Test
  void aSubscriptionResumesFromOffsetsAndMissesNoLateEvent() {
    OffsetMap seen = OffsetMap.EMPTY.including(book("a", new Ledger.Paid(1)));
    Metadata late = arrive(1, entry("a", new Ledger.Paid(2)));
    var delivered = new Recorder<Event<Ledger.Entry>>();
    pond.subscribe(Ledger.ACCOUNT, seen, delivered);
    Metadata later = arrive(2, entry("a", new Ledger.Paid(3)));
    Eventually.holds(
        () -> assertThat(delivered.seen).extracting(Event::meta).containsExactly(late, later));
  }

  @Test
  void aFlowSubscriberGetsNoMoreThanItAskedFor() {
    payOnes("a", 10);
    var signals = new Recorder<Object>();
    var handle = new CompletableFuture<Flow.Subscription>();
    pond.events(Ledger.ACCOUNT, OffsetMap.EMPTY)
        .subscribe(
            new Flow.Subscriber<Event<Ledger.Entry>>() {
              @Override
              public void onSubscribe(Flow.Subscription subscription) {
                handle.complete(subscription);
              }

              @Override
              public void onNext(Event<Ledger.Entry> event) {
                signals.accept(event.meta().offset());
              }

              @Override
              public void onError(Throwable error) {
                signals.accept(error);
              }

              @Override
              public void onComplete() {
                signals.accept("complete");
              }
            });
    handle.join().request(2);
    signals.awaitLast(last -> last.equals(1L));
    payOnes("a", 10);
    handle.join().request(1);
    signals.awaitLast(last -> last.equals(2L));
    pond.close();
    assertThat(signals.seen).containsExactly(0L, 1L, 2L, "complete");
  }

  @Test
  void aConsumerThatThrowsEndsItsSubscription() {
    payOnes("a", 3);
    var calls = new AtomicInteger();
    Subscription subscription =
        pond.subscribe(
            Ledger.ACCOUNT,
            event -> {
              throw new IllegalStateException("call " + calls.incrementAndGet());
            });
    assertThatThrownBy(() -> subscription.done().join()).hasRootCauseMessage("call 1");
  }

  @Test
  void aNameBelongsToOneFish() {
    var fish = new Ledger();
    assertThat(pond.register(fish)).isSameAs(pond.register(fish));
    assertThatThrownBy(() -> pond.register(new Ledger.Resetting()))
        .hasMessageContaining("already registered as \"ledger\"");
  }
}
