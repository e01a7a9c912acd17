package dev.tidepool.runtime.twins;

import static dev.tidepool.runtime.fixtures.Ledger.ACCOUNT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Metadata;
import dev.tidepool.Subscription;
import dev.tidepool.Twin;
import dev.tidepool.runtime.fixtures.Device;
import dev.tidepool.runtime.fixtures.Eventually;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Recorder;
import dev.tidepool.runtime.fixtures.ShuffledNode;
import dev.tidepool.runtime.log.StoredEvent;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SettledStateTest {
  private final ShuffledNode node = new ShuffledNode(new Random(1));
  private final Ledger fish = new Ledger.Resetting();
  private final Twin<Ledger.Account> twin = node.pond.register(fish).spawn("a");
  private final Recorder<Ledger.Account> observer = new Recorder<>();

  @Test
  void aTimeTravelAboveTheHorizonIsNeverShown() {
    twin.observeSettled(observer);
    book(10, new Ledger.Paid(5));
    book(30, new Ledger.Withdrawn(5));
    node.settleBelow(15);
    assertThat(twin.status().join().settled()).isFalse();
    book(20, new Ledger.Withdrawn(1));
    node.settleBelow(31);
    assertThat(observer.seen).extracting(Ledger.Account::balance).containsExactly(0, 5, 4);
    assertThat(twin.status().join().settled()).isTrue();
  }

  @Test
  void aResetAboveTheHorizonHidesNeitherSettledHistoryNorABreak() {
    book(10, new Ledger.Paid(5));
    book(30, new Ledger.Counted(100));
    node.settleBelow(20);
    twin.observeSettled(observer);
    node.host.runAll();
    book(5, new Ledger.Paid(2));
    assertThat(observer.seen).extracting(Ledger.Account::balance).containsExactly(5, 7);
    assertThat(twin.state().join().balance()).isEqualTo(100);
  }

  @Test
  void followingCostsOneMoreCallAnEventAndNotFollowingNone() {
    List<Metadata> events = payOnes(2_000);
    node.settleBelow(1);
    assertThat(fish.calls).hasValue(2_000);
    twin.observeSettled(observer);
    for (Metadata event : events) node.settleBelow(event.lamport() + 1);
    assertThat(observer.seen).hasSize(2_000);
    assertThat(fish.calls).hasValueLessThanOrEqualTo(4_000);
  }

  @Test
  void askingForEachPastStateInTurnCostsOneCallEach() {
    for (Metadata event : payOnes(2_000))
      assertThat(twin.stateAt(event).join().balance()).isEqualTo((int) event.lamport());
    assertThat(fish.calls).hasValueLessThanOrEqualTo(4_000);
  }

  @Test
  void aClosedObservationLeavesNothingWaitingForTheHorizon() {
    book(10, new Ledger.Paid(5));
    var closed = new WeakReference<>(observeAndClose());
    node.host.letTimePass(3);
    Eventually.isCollected(closed);
  }

  private Object observeAndClose() {
    try (Subscription observation = twin.observeSettled(observer)) {
      node.host.runAll();
      return observation;
    }
  }

  private List<Metadata> payOnes(int count) {
    var device = new Device("till");
    List<StoredEvent> events =
        LongStream.rangeClosed(1, count)
            .mapToObj(
                lamport -> device.write(lamport, ACCOUNT.withId("a").event(new Ledger.Paid(1))))
            .toList();
    node.receive(events);
    node.host.runAll();
    return events.stream().map(StoredEvent::meta).toList();
  }

  private void book(long lamport, Ledger.Entry entry) {
    node.arrive(lamport, ACCOUNT.withId("a").event(entry));
  }
}
