package dev.tidepool.runtime.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Delivery;
import dev.tidepool.DurableConsumer;
import dev.tidepool.Metadata;
import dev.tidepool.Pond;
import dev.tidepool.Subscription;
import dev.tidepool.Tags;
import dev.tidepool.runtime.fixtures.Eventually;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.PondFixture;
import dev.tidepool.runtime.fixtures.Recorder;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** Closing while a handler is at work, on real threads. */
class ClosingTest extends PondFixture {
  private static final DurableConsumer<Ledger.Entry> EXPORT =
      DurableConsumer.ofArrivals("export", Ledger.ACCOUNT);

  private final CountDownLatch entered = new CountDownLatch(1);
  private final CountDownLatch mayReturn = new CountDownLatch(1);
  private final Recorder<Metadata> given = new Recorder<>();

  @Test
  void thePondWaitsForTheDeliveryUnderWayAndKeepsItsConfirmation() throws InterruptedException {
    List<Metadata> events = payOnes("a", 3);
    Subscription run = startBlocked();
    var closing = new Thread(pond::close);
    closing.start();
    run.done().join();
    mayReturn.countDown();
    closing.join();
    assertThat(given.seen).containsExactly(events.get(0));
    reopen();
    assertRestComesOnce(events);
  }

  @Test
  void aNewRunWaitsForTheHandlerOfTheOld() throws InterruptedException {
    List<Metadata> events = payOnes("a", 3);
    startBlocked().close();
    pond.consumers().start(EXPORT, this::note).close();
    pond.consumers().start(EXPORT, this::note);
    mayReturn.countDown();
    Eventually.holds(() -> assertThat(given.seen).isEqualTo(events));
  }

  @Test
  void aConfirmationAfterADeletionDoesNotMoveTheNewCursor() throws InterruptedException {
    List<Metadata> events = payOnes("a", 2);
    startBlocked().close();
    pond.consumers().delete("export").join();
    pond.consumers().start(EXPORT, this::note);
    mayReturn.countDown();
    Eventually.holds(
        () -> assertThat(given.seen).containsExactly(events.get(0), events.get(0), events.get(1)));
  }

  @Test
  void aHandlerMayCloseThePondAndIsThenGivenThatEventAgain() {
    List<Metadata> events = payOnes("a", 3);
    Pond first = pond;
    first
        .consumers()
        .start(
            EXPORT,
            delivery -> {
              if (delivery.event().meta().equals(events.get(1))) first.close();
              else note(delivery);
            })
        .done()
        .join();
    reopen();
    assertRestComesOnce(events);
  }

  private Subscription startBlocked() throws InterruptedException {
    Subscription run =
        pond.consumers()
            .start(
                EXPORT,
                delivery -> {
                  entered.countDown();
                  mayReturn.await();
                  pond.publish(Tags.named("exported").event(delivery.id())).join();
                  note(delivery);
                });
    entered.await();
    return run;
  }

  private void assertRestComesOnce(List<Metadata> events) {
    pond.consumers().start(EXPORT, this::note);
    Eventually.holds(() -> assertThat(given.seen).isEqualTo(events));
  }

  private void note(Delivery<Ledger.Entry> delivery) {
    given.accept(delivery.event().meta());
  }
}
