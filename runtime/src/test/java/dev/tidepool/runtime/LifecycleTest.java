package dev.tidepool.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import akka.actor.testkit.typed.javadsl.ActorTestKit;
import com.typesafe.config.ConfigFactory;
import dev.tidepool.LatestFish;
import dev.tidepool.Pond;
import dev.tidepool.Subscription;
import dev.tidepool.Twin;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Recorder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest {
  @TempDir Path folder;

  @Test
  void closingLeavesNoThreadBehind() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (Pond pond = Tidepool.open(folder)) {
      useEveryPart(pond);
    }
    // The JVM starts its own reaper when the SQLite driver asks which system it is on.
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> !thread.getName().startsWith("process reaper"))
        .isSubsetOf(before);
  }

  @Test
  void twoPondsRunInAUsersActorSystemAndLeaveItRunning() {
    ActorTestKit kit = ActorTestKit.create();
    try {
      try (Pond one = Tidepool.builder(folder.resolve("one")).actorSystem(kit.system()).open();
          Pond two = Tidepool.builder(folder.resolve("two")).actorSystem(kit.system()).open()) {
        useEveryPart(one);
        useEveryPart(two);
        assertThat(kit.system().printTree()).contains("-snapshots");
      }
      assertThat(Thread.getAllStackTraces().keySet())
          .noneMatch(thread -> thread.getName().startsWith("tidepool"));
      assertThat(kit.system().getWhenTerminated().toCompletableFuture()).isNotDone();
      try (Pond again = Tidepool.builder(folder.resolve("one")).actorSystem(kit.system()).open()) {
        var fish = new Ledger();
        assertThat(again.register(fish).spawn("a").state().join().balance()).isEqualTo(500);
        assertThat(fish.calls).as("woken from its snapshot").hasValue(0);
      }
    } finally {
      kit.shutdownTestKit();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theEndOfAUsersActorSystemClosesThePond(boolean coordinated) {
    ActorTestKit kit =
        ActorTestKit.create(
            ConfigFactory.parseMap(
                Map.of("akka.coordinated-shutdown.run-by-actor-system-terminate", coordinated)));
    Pond pond = Tidepool.builder(folder).actorSystem(kit.system()).open();
    Subscription observing = pond.register(new Ledger()).spawn("a").observe(state -> {});
    kit.shutdownTestKit();
    observing.done().join();
    // A second call waits for the one under way.
    pond.close();
    Tidepool.open(folder).close();
  }

  @Test
  void closingStoresWhatWasPublishedAndSettlesEveryFuture() {
    var futures = new ArrayList<CompletableFuture<?>>();
    Pond pond = Tidepool.open(folder);
    Twin<Ledger.Account> twin = pond.register(new Ledger()).spawn("a");
    for (int i = 0; i < 200; i++) {
      futures.add(pond.publish(Ledger.ACCOUNT.withId("b"), new Ledger.Paid(1)));
      futures.add(
          twin.run(account -> List.of(Ledger.ACCOUNT.withId("a").event(new Ledger.Paid(1)))));
      futures.add(twin.state());
    }
    futures.add(pond.subscribe(Ledger.ACCOUNT, event -> {}).done());
    futures.add(twin.observe(account -> {}).done());
    pond.close();

    assertThat(futures).allMatch(CompletableFuture::isDone);
    assertThatThrownBy(() -> pond.publish(Ledger.ACCOUNT, new Ledger.Paid(1)))
        .hasMessage("The pond is closed.");
    assertThatThrownBy(() -> twin.state().join()).hasRootCauseMessage("The pond is closed.");
    try (Pond again = Tidepool.open(folder)) {
      assertThat(again.query(Ledger.ACCOUNT.withId("b"))).hasSize(200);
    }
  }

  @Test
  void anObserverMayCloseThePond() {
    Pond pond = Tidepool.open(folder);
    var closed = new CompletableFuture<Boolean>();
    pond.register(new Ledger())
        .spawn("a")
        .observe(
            state -> {
              pond.close();
              closed.complete(true);
            });
    closed.join();
    Tidepool.open(folder).close();
  }

  @Test
  void aBadSettingIsRefusedWhereItIsMade() {
    assertThatThrownBy(() -> Tidepool.builder(folder).appId("My App"))
        .hasMessageContaining("\"My App\" is not an app id");
    assertThatThrownBy(() -> Tidepool.builder(folder).sleepAfter(Duration.ZERO))
        .hasMessageContaining("sleepAfter");
  }

  private static void useEveryPart(Pond pond) {
    Twin<Ledger.Account> twin = pond.register(new Ledger()).spawn("a");
    var states = new Recorder<Ledger.Account>();
    twin.observe(states);
    pond.subscribe(Ledger.ACCOUNT, event -> {});
    pond.publish(Collections.nCopies(500, Ledger.ACCOUNT.withId("a").event(new Ledger.Paid(1))))
        .join();
    states.awaitLast(account -> account.balance() == 500);
    pond.register(LatestFish.of("latest", Ledger.ACCOUNT::withId)).spawn("a").state().join();
  }
}
