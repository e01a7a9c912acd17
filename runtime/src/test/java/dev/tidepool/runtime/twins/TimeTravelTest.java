package dev.tidepool.runtime.twins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.tidepool.Event;
import dev.tidepool.Metadata;
import dev.tidepool.TimeTravel;
import dev.tidepool.Twin;
import dev.tidepool.runtime.fixtures.Device;
import dev.tidepool.runtime.fixtures.Eventually;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Ledger.Account;
import dev.tidepool.runtime.fixtures.Ledger.Counted;
import dev.tidepool.runtime.fixtures.Ledger.Paid;
import dev.tidepool.runtime.fixtures.Ledger.Withdrawn;
import dev.tidepool.runtime.fixtures.PondFixture;
import dev.tidepool.runtime.fixtures.Recorder;
import dev.tidepool.runtime.fixtures.ShuffledHost;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTravelTest extends PondFixture {
  private static final long TICK = 10;

  @Test
  void anObserverLearnsWhatWasUndoneAndWhatNowCounts() {
    Twin<Account> twin = pond.register(new Ledger()).spawn("a");
    arrive(10, entry("a", new Paid(10)));
    Metadata large = arrive(30, entry("a", new Withdrawn(8)));
    Metadata small = arrive(40, entry("a", new Withdrawn(4)));
    Account before = twin.state().join();
    var reports = new Recorder<TimeTravel<Account>>();
    twin.onTimeTravel(reports);

    Metadata late = arrive(20, entry("a", new Withdrawn(5)));

    TimeTravel<Account> report = reports.awaitLast(any -> true);
    assertThat(report.before()).isEqualTo(before).extracting(Account::balance).isEqualTo(2);
    assertThat(report.after())
        .isEqualTo(twin.state().join())
        .extracting(Account::balance)
        .isEqualTo(1);
    assertThat(report.late()).containsExactly(new Event<>(new Withdrawn(5), late));
    assertThat(report.undone()).containsExactly(new Event<>(new Withdrawn(8), large));
    assertThat(report.revived()).containsExactly(new Event<>(new Withdrawn(4), small));
    assertThat(twin.status().join().timeTravels()).isEqualTo(1);
    assertThat(twin.stateAt(late).join().balance()).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"awake", "asleep", "closed"})
  void t1_aLateEventBeforeAtOrAfterACheckpointSnapshotOrReset(String condition) {
    // The reset is event 100, so checkpoints follow events 131, 163 and so on. A snapshot follows
    // 400.
    var device = new Device("history");
    Device.deliver(
        pond,
        IntStream.rangeClosed(1, 400)
            .mapToObj(
                i -> device.write(i * TICK, entry("a", i == 100 ? new Counted(7) : new Paid(i))))
            .toList());
    reopen(
        builder ->
            builder.sleepAfter(
                condition.equals("asleep") ? Duration.ofMillis(5) : Duration.ofHours(1)));
    var fish = new Ledger.Resetting();
    for (long near : new long[] {400, 387, 131, 100, 50}) {
      for (long lamport = near * TICK - 1; lamport <= near * TICK + 1; lamport++) {
        pond.register(fish).spawn("a").state().join();
        if (condition.equals("asleep"))
          Eventually.holds(() -> assertThat(awakeTwins(fish)).isZero());
        if (condition.equals("closed")) reopen();
        arrive(lamport, entry("a", new Withdrawn(3)));
        assertThat(pond.register(fish).spawn("a").state().join())
            .as("late at %d", lamport)
            .isEqualTo(freshFold(fish));
      }
    }
  }

  @Test
  void aRollbackCostsAboutItsDepth() {
    var fish = new Ledger();
    Twin<Account> twin = pond.register(fish).spawn("a");
    int history = 70_001;
    var device = new Device("history");
    Device.deliver(
        pond,
        IntStream.range(0, history)
            .mapToObj(i -> device.write(i * TICK, entry("a", new Paid(1))))
            .toList());
    twin.state().join();
    int late = 0;
    for (int depth = 1; depth < history; depth = depth * 3 / 2 + 1) {
      fish.calls.set(0);
      arrive((history - depth) * TICK - 1, entry("a", new Paid(1)));
      assertThat(twin.state().join().balance()).isEqualTo(history + late + 1);
      assertThat(fish.calls).hasValueBetween(depth, (long) (1.5 * (depth + late++) + 64));
    }
  }

  @Test
  void aWakingOrReplayingTwinShowsNoHalfWayState() {
    payOnes("a", 30_000);
    var states = new Recorder<Account>();
    pond.register(new Ledger()).spawn("a").observe(states);
    states.awaitLast(account -> true);
    arrive(1, entry("a", new Paid(1)));
    states.awaitLast(account -> account.balance() == 30_001);
    assertThat(states.seen).extracting(Account::balance).containsExactly(30_000, 30_001);
  }

  @Test
  void historyBeforeAResetIsNotEvenRead() {
    List<Metadata> old = payOnes("a", 1_000);
    book("a", new Counted(5));
    book("a", new Paid(1));
    var fish = new Ledger.Resetting();
    Twin<Account> twin = pond.register(fish).spawn("a");
    twin.state().join();
    arrive(1, entry("a", new Paid(1)));

    assertThat(twin.status().join())
        .matches(status -> status.state().balance() == 6 && status.timeTravels() == 0);
    assertThat(fish.calls).hasValue(2);
    assertThat(twin.stateAt(old.get(9)).join().balance()).isEqualTo(11);
  }

  @Test
  void lateChunksInQuickSuccessionShareTheirReplays() {
    var host = new ShuffledHost(new Random(1), new HashMap<>());
    var node =
        new Node(host, EventLog.open(new MemoryBlockStore(), host.random()), Settings.DEFAULTS);
    var fish = new Ledger();
    var states = new Recorder<Account>();
    node.register(fish).spawn("a").observe(states);
    for (int chunk = 0; chunk <= 20; chunk++) {
      receiveOnes(node, chunk, chunk == 0 ? 1_000 : 50);
      host.runAll();
      if (chunk == 0) fish.calls.set(0);
      if (chunk % 7 == 0) host.letTimePass();
    }
    host.letTimePass(2);
    assertThat(states.seen).extracting(Account::balance).endsWith(1_000, 1_050, 2_000);
    assertThat(fish.calls).hasValue(1_050 + 2_000);
  }

  @Test
  void anEndlessStreamOfLateChunksStillReachesObservers() {
    var host = new ShuffledHost(new Random(1), new HashMap<>());
    var node =
        new Node(host, EventLog.open(new MemoryBlockStore(), host.random()), Settings.DEFAULTS);
    var states = new Recorder<Account>();
    node.register(new Ledger()).spawn("a").observe(states);
    for (int chunk = 0; chunk < 7; chunk++) {
      receiveOnes(node, chunk, 200);
      host.runAll();
      if (chunk > 1) host.letTimePass();
    }
    assertThat(states.seen).extracting(Account::balance).endsWith(200, 400, 1_400);
  }

  private static void receiveOnes(Node node, int device, int count) {
    var author = new Device("device" + device);
    var unused =
        node.writer()
            .receive(
                IntStream.range(0, count)
                    .mapToObj(i -> author.write(i, entry("a", new Paid(1))))
                    .toList());
  }

  private int awakeTwins(Ledger fish) {
    return ((TwinRegistry<?, ?>) pond.register(fish)).awakeCount();
  }

  private Account freshFold(Ledger fish) {
    Account state = fish.initialState("a");
    for (Event<Ledger.Entry> event : pond.query(fish.where("a")).toList()) {
      state =
          fish.onEvent(
              fish.isReset(event.payload()) ? fish.initialState("a") : state,
              event.payload(),
              event.meta());
    }
    return state;
  }
}
