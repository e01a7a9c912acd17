package dev.tidepool.runtime.consumers;

import static dev.tidepool.runtime.fixtures.Ledger.ACCOUNT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.ConsumerStatus;
import dev.tidepool.Delivery;
import dev.tidepool.DurableConsumer;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.Subscription;
import dev.tidepool.Tags;
import dev.tidepool.Twin;
import dev.tidepool.runtime.fixtures.Device;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Ledger.Paid;
import dev.tidepool.runtime.fixtures.ShuffledNode;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ConsumerTest {
  private static final DurableConsumer<Ledger.Entry> ARRIVALS =
      DurableConsumer.ofArrivals("export", ACCOUNT);
  private static final DurableConsumer<Ledger.Entry> SETTLED =
      DurableConsumer.ofSettled("erp", ACCOUNT);

  private final ShuffledNode node = new ShuffledNode(new Random(1));
  private final List<Delivery<Ledger.Entry>> given = new ArrayList<>();

  @Test
  void arrivalsComeAsTheyArriveAndARestartRepeatsNone() {
    pay(20);
    start(ARRIVALS);
    pay(10);
    node.restart();
    pay(5);
    assertThat(status())
        .extracting(ConsumerStatus::running, ConsumerStatus::delivered, ConsumerStatus::lag)
        .containsExactly(false, 2L, 1L);
    start(ARRIVALS);
    assertThat(lamports()).containsExactly(20L, 10L, 5L);
    assertThat(given).noneMatch(Delivery::isLate);
  }

  @Test
  void settledEventsWaitForTheHorizonAndComeInOrder() {
    start(SETTLED);
    List.of(30L, 10L, 20L).forEach(this::pay);
    assertThat(given).isEmpty();
    node.settleBelow(30);
    assertThat(lamports()).containsExactly(10L, 20L);
    assertThat(status().lag()).isOne();
    node.settleBelow(31);
    assertThat(lamports()).containsExactly(10L, 20L, 30L);
  }

  @Test
  void anEventThatBreaksTheHorizonComesLateWithTheCorrectedState() {
    Twin<Ledger.Account> account = node.pond.register(new Ledger()).spawn("a");
    var balances = new ArrayList<Integer>();
    node.pond
        .consumers()
        .start(
            SETTLED,
            delivery -> {
              given.add(delivery);
              balances.add(delivery.stateOf(account).join().balance());
            });
    node.arrive(20, ACCOUNT.withId("a").event(new Ledger.Withdrawn(4)));
    pay(90);
    node.settleBelow(50);
    pay(10);
    assertThat(given).extracting(Delivery::isLate).containsExactly(false, true);
    assertThat(balances).containsExactly(0, 6);
  }

  @Test
  void eventsThatShareAKeyShareAnIdWhicheverANodeHadFirst() {
    var keyed = ACCOUNT.withId("a").event(new Paid(1)).withKey("abc");
    start(ARRIVALS);
    node.arrive(20, keyed);
    node.arrive(10, keyed);
    start(SETTLED);
    node.settleBelow(50);
    assertThat(lamports()).containsExactly(20L, 10L);
    assertThat(given)
        .extracting(Delivery::id)
        .containsOnly("key/ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  }

  @Test
  void aFailingHandlerIsGivenTheSameAgainAndShowsAsAProblem() {
    var down = new AtomicBoolean(true);
    node.pond
        .consumers()
        .start(
            ARRIVALS,
            delivery -> {
              given.add(delivery);
              if (down.get()) throw new IOException("erp://user:secret is down");
            });
    pay(1);
    pay(2);
    assertThat(node.pond.problems().conditions()).isEmpty();
    node.host.letTimePass(2);
    assertThat(lamports()).containsExactly(1L, 1L, 1L);
    assertThat(node.pond.problems().conditions())
        .singleElement()
        .asString()
        .contains("export", "IOException")
        .doesNotContain("secret");
    assertThat(status().lag()).isEqualTo(2);
    assertThat(status().failure())
        .contains(
            new ConsumerStatus.Failure(
                "java.io.IOException: erp://user:secret is down", 3, Instant.EPOCH));

    down.set(false);
    node.host.letTimePass();
    assertThat(lamports()).containsExactly(1L, 1L, 1L, 1L, 2L);
    assertThat(node.pond.problems().conditions()).isEmpty();
    assertThat(status().failure()).isEmpty();
  }

  @Test
  void anUnreadableEventStopsAConsumerUnlessItIsToldToSkip() {
    pay(1);
    Metadata odd = node.arrive(2, Tags.named("account").event("odd"));
    pay(3);
    Subscription strict = node.pond.consumers().startInBatches(ARRIVALS, 10, given::addAll);
    node.host.letTimePass(2);
    assertThat(lamports()).containsExactly(1L);
    assertThat(status().failure().orElseThrow().error())
        .contains(odd.eventId(), "skippingUnreadable");

    strict.close();
    start(ARRIVALS.skippingUnreadable());
    node.restart();
    assertThat(lamports()).containsExactly(1L, 3L);
    assertThat(status().skipped()).isOne();
    assertThat(status().lastSkip().orElseThrow().event()).isEqualTo(odd);
  }

  @Test
  void startingNowLeavesOutHistoryAtTheFirstStartOnly() {
    List.of(10L, 30L).forEach(this::pay);
    node.settleBelow(20);
    start(ARRIVALS.startingNow());
    start(SETTLED.startingNow());
    assertThat(given).isEmpty();
    node.start();
    pay(40);
    node.settleBelow(50);
    start(ARRIVALS.startingNow());
    start(SETTLED.startingNow());
    assertThat(lamports()).containsExactly(40L, 30L, 40L);
  }

  @Test
  void aNameServesOneRunAndOneSelectionUntilItIsDeleted() {
    pay(1);
    Subscription first = start(ARRIVALS);
    assertThatThrownBy(() -> start(ARRIVALS)).hasMessageContaining("is running");
    assertThatThrownBy(() -> delete("export")).hasMessageContaining("is running");
    first.close();
    node.restart();
    var narrower = DurableConsumer.ofArrivals("export", ACCOUNT.withId("a"));
    assertThatThrownBy(() -> start(narrower))
        .hasMessageContainingAll("arrivals of 'account',", "'account:a'");
    assertThatThrownBy(() -> start(DurableConsumer.ofSettled("export", ACCOUNT)))
        .hasMessageContaining("settled events");

    assertThat(List.of(delete("export"), delete("export"))).containsExactly(true, false);
    node.start();
    assertThat(node.pond.consumers().list()).isEmpty();
    start(narrower);
    assertThat(lamports()).containsExactly(1L, 1L);
  }

  @Test
  void badSettingsAreRefused() {
    assertThatThrownBy(() -> DurableConsumer.ofArrivals("a b", ACCOUNT))
        .hasMessageContaining("cannot name");
    assertThatThrownBy(() -> ARRIVALS.in(Order.TIME)).hasMessageContaining("ofSettled");
    assertThatThrownBy(() -> ARRIVALS.retryingAfter(Duration.ZERO, Duration.ofSeconds(1)))
        .hasMessageContaining("pauses");
    assertThatThrownBy(() -> node.pond.consumers().startInBatches(ARRIVALS, 0, given::addAll))
        .hasMessageContaining("not 0");
    assertThat(node.pond.consumers().list()).isEmpty();
  }

  @Test
  void aDamagedCursorFallsBackOnItsCopyAndIsNeverGuessed() {
    pay(1);
    start(ARRIVALS);
    restartWithFlippedBits(Shelf.CONSUMERS);
    start(ARRIVALS);
    assertThat(lamports()).containsExactly(1L);

    restartWithFlippedBits(Shelf.CONSUMERS, Shelf.CONSUMERS_COPY);
    assertThatThrownBy(() -> start(ARRIVALS))
        .hasMessageContainingAll("\"export\" is damaged", "delete");
    assertThat(delete("export")).isTrue();
    start(ARRIVALS);
    assertThat(lamports()).containsExactly(1L, 1L);
  }

  @Test
  void aBacklogIsReadAsItIsConfirmedAndSavedOnlyNowAndThen() {
    var device = new Device("device");
    node.receive(
        LongStream.range(1, 2_501)
            .mapToObj(lamport -> device.write(lamport, ACCOUNT.withId("a").event(new Paid(1))))
            .toList());
    var sizes = new ArrayList<Integer>();
    node.pond.consumers().startInBatches(ARRIVALS, 1_000, batch -> sizes.add(batch.size()));
    node.host.runAll();
    assertThat(sizes).containsExactly(1_000, 1_000, 500);
    byte[] saved = node.disk.get(Shelf.CONSUMERS, KeptCursor.keyOf("export"));
    node.host.letTimePass();
    assertThat(node.disk.get(Shelf.CONSUMERS, KeptCursor.keyOf("export"))).isNotEqualTo(saved);
    node.start();
    assertThat(status().delivered()).isEqualTo(2_500);
  }

  @Test
  void l3_aConsumerWaitsAtDamagedEventsUntilTheyAreMended() {
    List.of(1L, 2L, 3L).forEach(this::pay);
    StoredEvent lost = node.pond.log().view().arrivals(Selection.ALL, 1).next();
    node.disk.get(Shelf.TAIL, 2)[3] ^= 1;
    node.start();
    start(ARRIVALS);
    node.host.letTimePass();
    assertThat(lamports()).containsExactly(1L);
    assertThat(status().lag()).isPositive();
    assertThat(status().failure().orElseThrow().error()).contains("damaged");

    node.pond.mender().lostBlocks().get(0).offer(List.of(lost));
    node.host.letTimePass(2);
    assertThat(lamports()).containsExactly(1L, 2L, 3L);
  }

  private void restartWithFlippedBits(Shelf... shelves) {
    node.pond.close();
    for (Shelf shelf : shelves) node.disk.flipBit(new Random(shelves.length), shelf);
    node.start();
  }

  private Subscription start(DurableConsumer<Ledger.Entry> consumer) {
    Subscription run = node.pond.consumers().start(consumer, given::add);
    node.host.runAll();
    return run;
  }

  private boolean delete(String name) {
    return node.pond.consumers().delete(name).join();
  }

  private void pay(long lamport) {
    node.arrive(lamport, ACCOUNT.withId("a").event(new Paid((int) lamport)));
  }

  private ConsumerStatus status() {
    return node.pond.consumers().list().get(0);
  }

  private List<Long> lamports() {
    return given.stream().map(delivery -> delivery.event().meta().lamport()).toList();
  }
}
