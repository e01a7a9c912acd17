package dev.tidepool.runtime.consumers;

import static dev.tidepool.runtime.fixtures.Ledger.ACCOUNT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.DurableConsumer;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Pond;
import dev.tidepool.Twin;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.fixtures.Eventually;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Recorder;
import dev.tidepool.runtime.security.SwarmKey;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Settled consumers and states on real ponds, which move their horizon themselves. */
class RealHorizonTest {
  private static final DurableConsumer<Ledger.Entry> EXPORT =
      DurableConsumer.ofSettled("export", ACCOUNT);

  private final SwarmKey key = SwarmKey.generate();
  private final Recorder<Metadata> given = new Recorder<>();
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aLonePondSettlesInEitherOrderAndGoesOnAfterARestart(Order order) {
    Metadata first;
    Metadata second;
    try (Pond pond = Tidepool.open(folder)) {
      start(pond, EXPORT.in(order));
      first = book(pond, new Ledger.Paid(1));
      Eventually.holds(() -> assertThat(given.seen).containsExactly(first));
    }
    try (Pond pond = Tidepool.open(folder)) {
      second = book(pond, new Ledger.Paid(2));
    }
    try (Pond pond = Tidepool.open(folder)) {
      start(pond, EXPORT.in(order));
      Eventually.holds(() -> assertThat(given.seen).containsExactly(first, second));
    }
  }

  @ParameterizedTest
  @EnumSource
  void startingNowLeavesOutALonePondsHistory(Order order) {
    try (Pond pond = Tidepool.open(folder)) {
      book(pond, new Ledger.Paid(1));
      start(pond, EXPORT.in(order).startingNow());
      Metadata next = book(pond, new Ledger.Paid(2));
      Eventually.holds(() -> assertThat(given.seen).containsExactly(next));
    }
  }

  @Test
  void whatANodeWroteWhileAwayIsDeliveredInItsPlace() {
    var address = new Recorder<String>();
    try (Pond office =
        builder("office").listen("127.0.0.1:0").onListening(address).expect("till").open()) {
      Metadata paid;
      try (Pond till = builder("till").open()) {
        paid = book(till, new Ledger.Paid(5));
      }
      start(office, EXPORT);
      Metadata withdrawn = book(office, new Ledger.Withdrawn(3));
      Twin<Ledger.Account> account = office.register(new Ledger()).spawn("a");
      assertThat(account.status().join().settled()).isFalse();

      try (Pond till = builder("till").peer(address.seen.get(0)).open()) {
        Eventually.holds(() -> assertThat(given.seen).containsExactly(paid, withdrawn));
        assertThat(account.settledState().join().balance()).isEqualTo(2);
        var atTill = new Recorder<Ledger.Account>();
        till.register(new Ledger()).spawn("a").observeSettled(atTill);
        atTill.awaitLast(state -> state.balance() == 2);
      }
    }
  }

  private Tidepool.Builder builder(String name) {
    return Tidepool.builder(folder.resolve(name)).name(name).swarmKey(key);
  }

  private void start(Pond pond, DurableConsumer<Ledger.Entry> consumer) {
    pond.consumers().start(consumer, delivery -> given.accept(delivery.event().meta()));
  }

  private static Metadata book(Pond pond, Ledger.Entry entry) {
    return pond.publish(ACCOUNT.withId("a"), entry).join();
  }
}
