package dev.tidepool.runtime.twins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.tidepool.Metadata;
import dev.tidepool.Subscription;
import dev.tidepool.TimeTravel;
import dev.tidepool.Twin;
import dev.tidepool.Twins;
import dev.tidepool.Where;
import dev.tidepool.runtime.fixtures.Device;
import dev.tidepool.runtime.fixtures.Eventually;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Ledger.Account;
import dev.tidepool.runtime.fixtures.Ledger.Paid;
import dev.tidepool.runtime.fixtures.Ledger.Withdrawn;
import dev.tidepool.runtime.fixtures.PondFixture;
import dev.tidepool.runtime.fixtures.Recorder;
import dev.tidepool.runtime.fixtures.ShuffledHost;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ObserverTest extends PondFixture {
  @Test
  void t7_blockedObserversHoldUpNobodyAndEndOnTheLatestState() {
    Twin<Account> twin = pond.register(new Ledger()).spawn("a");
    var gate = new CompletableFuture<Boolean>();
    List<Recorder<Account>> blocked = Stream.generate(Recorder<Account>::new).limit(100).toList();
    for (Recorder<Account> recorder : blocked) {
      twin.observe(
          account -> {
            recorder.onState(account);
            gate.join();
          });
    }
    blocked.forEach(recorder -> recorder.awaitLast(account -> true));
    var free = new Recorder<Account>();
    twin.observe(free);
    for (int i = 0; i < 200; i++) book("a", new Paid(1));
    free.awaitLast(account -> account.balance() == 200);

    gate.complete(true);
    for (Recorder<Account> recorder : blocked) {
      Eventually.holds(
          () -> assertThat(recorder.seen).extracting(Account::balance).containsExactly(0, 200));
    }
  }

  @Test
  void t7_anObserverThatThrowsIsStillGivenTheNextState() {
    var states = new Recorder<Account>();
    pond.register(new Ledger())
        .spawn("a")
        .observe(
            account -> {
              states.onState(account);
              throw new AssertionError("observer");
            });
    states.awaitLast(account -> account.balance() == 0);
    book("a", new Paid(1));
    states.awaitLast(account -> account.balance() == 1);
  }

  @Test
  void t7_aHugeTwinYieldsToOthersAndMissesNothingMeanwhile() {
    var host = new ShuffledHost(new Random(7), new HashMap<>());
    var node =
        new Node(host, EventLog.open(new MemoryBlockStore(), host.random()), Settings.DEFAULTS);
    node.publish(Collections.nCopies(100_000, entry("huge", new Paid(1)))).join();
    var fish = new Ledger();
    var states = new Recorder<Account>();
    node.register(fish).spawn("huge").observe(states);
    while (fish.calls.get() == 0) host.runSome(1);

    node.register(fish).spawn("small").state().join();
    node.publish(entry("huge", new Paid(1))).join();
    assertThat(fish.calls).hasValueLessThan(100_000);
    host.runAll();
    assertThat(states.seen).extracting(Account::balance).endsWith(100_001);
  }

  @Test
  void t7_aBlockedListenerGetsItsBacklogOfTimeTravelsAsOne() {
    Twin<Account> twin = pond.register(new Ledger()).spawn("a");
    var gate = new CompletableFuture<Boolean>();
    var reports = new Recorder<TimeTravel<Account>>();
    book("a", new Paid(0));
    twin.state().join();
    twin.onTimeTravel(
        report -> {
          reports.accept(report);
          gate.join();
        });
    var device = new Device("slow");
    for (int i = 1; i <= 1_100; i++) {
      Device.deliver(pond, device.write(i, entry("a", new Paid(1))));
      twin.state().join();
      if (i == 1) reports.awaitLast(report -> true);
    }
    gate.complete(true);
    assertThat(reports.awaitLast(report -> report.after().balance() == 1_100).late())
        .hasSize(1_100 - 1_024);
    assertThat(reports.seen).hasSize(1_025);
  }

  @Test
  void observersThatComeAndGoInAnyOrderLeaveTheOthersServed() {
    var host = new ShuffledHost(new Random(3), new HashMap<>());
    var node =
        new Node(host, EventLog.open(new MemoryBlockStore(), host.random()), Settings.DEFAULTS);
    Twin<Account> twin = node.register(new Ledger()).spawn("a");
    var random = new Random(5);
    var open = new ArrayList<Map.Entry<Subscription, AtomicInteger>>();
    int paid = 0;

    for (int step = 0; step < 2_000; step++) {
      int choice = random.nextInt(8);
      if (choice < 4 || open.isEmpty()) {
        var seen = new AtomicInteger(-1);
        open.add(Map.entry(twin.observe(account -> seen.set(account.balance())), seen));
      } else if (choice < 7) {
        open.remove(random.nextInt(open.size())).getKey().close();
      } else {
        var unused = node.publish(entry("a", new Paid(1)));
        paid++;
      }
      host.runSome(random.nextInt(4));
      if (step % 10 != 0) continue;
      host.runAll();
      assertThat(
              open.stream()
                  .map(observer -> observer.getValue().get())
                  .filter(Predicate.not(Integer.valueOf(paid)::equals)))
          .isEmpty();
    }
  }

  @Test
  void t7_manyTwinsThatWakeAtOnceOnALongLogEachFoldAllOfItOnce() {
    var host = new ShuffledHost(new Random(7), new HashMap<>());
    var node =
        new Node(host, EventLog.open(new MemoryBlockStore(), host.random()), Settings.DEFAULTS);
    node.publish(IntStream.range(0, 17_000).mapToObj(i -> entry("all", new Paid(i % 7))).toList())
        .join();
    var fish =
        new Ledger() {
          @Override
          public Where<Entry> where(String id) {
            return ACCOUNT;
          }
        };
    Twins<Account> twins = node.register(fish);
    Account alone = twins.spawn("alone").state().join();

    var states = IntStream.range(0, 24).mapToObj(i -> twins.spawn("twin" + i).state()).toList();

    assertThat(states).extracting(CompletableFuture::join).containsOnly(alone);
    assertThat(fish.calls).hasValue(25 * 17_000);
  }

  @Test
  void anEventThatChangesNothingIsNotAnnounced() {
    var states = new Recorder<Account>();
    Twin<Account> twin = pond.register(new Ledger()).spawn("a");
    twin.observe(states);
    states.awaitLast(account -> true);
    book("a", new Withdrawn(1));
    twin.state().join();
    book("a", new Paid(1));
    Eventually.holds(
        () -> assertThat(states.seen).extracting(Account::balance).containsExactly(0, 1));
  }

  @Test
  void allOpenTwinsAreObservedUntilEachIsFinishedAndAgainIfItIsReopened() {
    for (int i = 0; i < 600; i++) {
      var unused = pond.publish(entry("paid-off" + i, new Paid(0)));
    }
    book("a", new Paid(5));
    book("b", new Paid(7));
    book("a", new Paid(1));
    var boards = new Recorder<Map<String, Integer>>();
    pond.register(new Ledger())
        .observeAll(
            Ledger.ACCOUNT.as(Paid.class),
            seed -> Ledger.ACCOUNT.idIn(seed.meta()).orElseThrow(),
            account -> account.balance() == 0,
            open ->
                boards.accept(
                    open.entrySet().stream()
                        .collect(
                            Collectors.toMap(
                                Map.Entry::getKey, twin -> twin.getValue().balance()))));
    boards.awaitLast(board -> true);
    assertThat(boards.seen).containsExactly(Map.of("a", 6, "b", 7));

    book("c", new Paid(1));
    Metadata closing = book("b", new Withdrawn(7));
    boards.awaitLast(Map.of("a", 6, "c", 1)::equals);
    arrive(closing.lamport() - 1, entry("b", new Withdrawn(3)));
    boards.awaitLast(Map.of("a", 6, "b", 4, "c", 1)::equals);
  }
}
