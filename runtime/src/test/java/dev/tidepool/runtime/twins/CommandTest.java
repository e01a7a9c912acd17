package dev.tidepool.runtime.twins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.tidepool.Command;
import dev.tidepool.Event;
import dev.tidepool.LatestFish;
import dev.tidepool.Metadata;
import dev.tidepool.Subscription;
import dev.tidepool.Tag;
import dev.tidepool.Tags;
import dev.tidepool.Twin;
import dev.tidepool.Twins;
import dev.tidepool.Where;
import dev.tidepool.runtime.fixtures.Eventually;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Ledger.Account;
import dev.tidepool.runtime.fixtures.Ledger.Paid;
import dev.tidepool.runtime.fixtures.Ledger.Withdrawn;
import dev.tidepool.runtime.fixtures.PondFixture;
import dev.tidepool.runtime.fixtures.ShuffledHost;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CommandTest extends PondFixture {
  private static final Command<Account> WITHDRAW_TEN =
      account -> account.balance() >= 10 ? List.of(entry("a", new Withdrawn(10))) : List.of();

  private Twin<Account> spawn() {
    return pond.register(new Ledger()).spawn("a");
  }

  @Test
  void t6_commandsAtOnceCannotPassTheSameGuard() {
    Twin<Account> twin = spawn();
    book("a", new Paid(255));
    List<CompletableFuture<List<Metadata>>> results =
        IntStream.range(0, 100).parallel().mapToObj(i -> twin.run(WITHDRAW_TEN)).toList();
    assertThat(results.stream().flatMap(result -> result.join().stream())).hasSize(25);
    assertThat(twin.state().join().balance()).isEqualTo(5);
  }

  @Test
  void t6_norCanCommandsOnDifferentTwinsOfTheSameEvents() {
    Twins<Account> tellers =
        pond.register(
            new Ledger() {
              @Override
              public Where<Entry> where(String teller) {
                return ACCOUNT.withId("a");
              }
            });
    book("a", new Paid(505));
    List<CompletableFuture<List<Metadata>>> results =
        IntStream.range(0, 100)
            .mapToObj(i -> tellers.spawn("teller" + i).run(WITHDRAW_TEN))
            .toList();
    assertThat(results.stream().flatMap(result -> result.join().stream())).hasSize(50);
  }

  @Test
  void t6_aRollbackDuringACommandMakesItDecideAgain() {
    Twin<Account> twin = spawn();
    arrive(1, entry("a", new Paid(10)));
    book("a", new Paid(1));
    var seen = new CopyOnWriteArrayList<Integer>();
    List<Metadata> published =
        twin.run(
                account -> {
                  if (seen.isEmpty()) arrive(2, entry("a", new Withdrawn(5)));
                  seen.add(account.balance());
                  return WITHDRAW_TEN.decide(account);
                })
            .join();
    assertThat(seen).containsExactly(11, 6);
    assertThat(published).isEmpty();
  }

  @Test
  void t6_aCommandThatIsAlwaysOvertakenStillGetsThrough() {
    Twin<Account> twin = spawn();
    book("a", new Paid(10));
    assertThat(
            twin.run(
                    account -> {
                      book("a", new Paid(0));
                      return WITHDRAW_TEN.decide(account);
                    })
                .join())
        .hasSize(1);
  }

  @Test
  void t6_aCommandThatThrowsOrHangsFailsAndTheNextOneRuns() {
    reopen(builder -> builder.reducerTimeout(Duration.ofMillis(300)));
    Twin<Account> twin = spawn();
    book("a", new Paid(10));
    assertThatThrownBy(
            twin.run(
                    account -> {
                      throw new AssertionError("no");
                    })
                ::join)
        .hasRootCauseMessage("no");
    assertThatThrownBy(twin.run(account -> List.of(Tags.named("t").event(new Object())))::join)
        .hasMessageContaining("Cannot encode");

    var release = new Semaphore(0);
    assertThatThrownBy(
            twin.run(
                    account -> {
                      release.acquireUninterruptibly();
                      return WITHDRAW_TEN.decide(account);
                    })
                ::join)
        .hasMessageContaining("is stuck in a command");
    release.release();
    Eventually.holds(() -> assertThat(twin.state()).succeedsWithin(Duration.ofSeconds(20)));
    assertThat(twin.run(WITHDRAW_TEN).join())
        .as("a command that failed has published nothing")
        .hasSize(1);
  }

  @Test
  void aStandingCommandRunsOnEachNewStateUntilItIsClosed() {
    Twin<Account> twin = spawn();
    book("a", new Paid(35));
    Subscription standing = twin.keepRunning(WITHDRAW_TEN);
    Eventually.holds(() -> assertThat(twin.state().join().balance()).isEqualTo(5));
    book("a", new Paid(7));
    Eventually.holds(() -> assertThat(twin.state().join().balance()).isEqualTo(2));
    standing.close();
    book("a", new Paid(20));
    twin.run(account -> List.of()).join();
    assertThat(twin.state().join().balance()).isEqualTo(22);
  }

  @Test
  void aStandingCommandOutlastsAnotherCommandsHang() {
    reopen(builder -> builder.reducerTimeout(Duration.ofMillis(200)));
    Twin<Account> twin = spawn();
    var release = new Semaphore(0);
    var first =
        twin.run(
            account -> {
              twin.keepRunning(WITHDRAW_TEN);
              return List.of(entry("a", new Paid(25)));
            });
    var hanging =
        twin.run(
            account -> {
              release.acquireUninterruptibly();
              return List.of();
            });
    first.join();
    assertThatThrownBy(hanging::join).hasMessageContaining("is stuck");
    release.release();
    Eventually.holds(() -> assertThat(pond.query(Ledger.ACCOUNT)).hasSize(3));
  }

  @Test
  void aStandingCommandThatThrowsEndsWithItsError() {
    Subscription standing =
        spawn()
            .keepRunning(
                account -> {
                  throw new IllegalStateException("no");
                });
    assertThatThrownBy(standing.done()::join).hasRootCauseMessage("no");
  }

  @Property(tries = 100, seed = "6")
  void aStandingCommandActsOncePerStateEvenIfThatStateReturnsAtOnce(@ForAll long seed) {
    var host = new ShuffledHost(new Random(seed), new HashMap<>());
    var node =
        new Node(host, EventLog.open(new MemoryBlockStore(), host.random()), Settings.DEFAULTS);
    Tag<String> door = Tag.of("door", String.class);
    Twin<Optional<String>> twin = node.register(LatestFish.of("door", door::withId)).spawn("d");
    twin.keepRunning(
        state ->
            state.equals(Optional.of("open"))
                ? List.of(door.withId("d").event("shut"))
                : List.of());
    twin.keepRunning(
        state -> state.isEmpty() ? List.of(Tags.named("unselected").event("hello")) : List.of());
    host.runAll();
    for (int round = 1; round <= 5; round++) {
      var unused = node.publish(door.withId("d"), "open");
      for (int step = 0; step < 100 && node.log().end() < 1 + 2L * round; step++) host.runSome(1);
    }
    host.runAll();
    assertThat(
            node.query(Where.allEvents())
                .map(Event::payload)
                .filter(payload -> !payload.equals("open")))
        .containsExactly("hello", "shut", "shut", "shut", "shut", "shut");
  }
}
