package dev.tidepool.runtime.twins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.Tags;
import dev.tidepool.Twin;
import dev.tidepool.TwinFailedException;
import dev.tidepool.TwinStatus;
import dev.tidepool.Twins;
import dev.tidepool.Where;
import dev.tidepool.runtime.fixtures.Eventually;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Ledger.Account;
import dev.tidepool.runtime.fixtures.Ledger.Paid;
import dev.tidepool.runtime.fixtures.Ledger.Withdrawn;
import dev.tidepool.runtime.fixtures.PondFixture;
import dev.tidepool.runtime.fixtures.Recorder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultyFishTest extends PondFixture {
  private static Ledger onWithdrawal(Runnable fault) {
    return new Ledger() {
      @Override
      public Account onEvent(Account account, Entry entry, Metadata meta) {
        if (entry instanceof Withdrawn) fault.run();
        return super.onEvent(account, entry, meta);
      }
    };
  }

  private static int overflow(int depth) {
    return depth < 0 ? 0 : 1 + overflow(depth + 1);
  }

  @ParameterizedTest
  @ValueSource(
      classes = {IllegalStateException.class, StackOverflowError.class, NoClassDefFoundError.class})
  void t2_aReducerThatThrowsFailsItsOwnTwinUntilItIsMended(Class<? extends Throwable> kind) {
    Twins<Account> twins =
        pond.register(
            onWithdrawal(
                () -> {
                  if (kind == StackOverflowError.class) overflow(0);
                  if (kind == NoClassDefFoundError.class)
                    throw new NoClassDefFoundError("com/example/Gone");
                  throw new IllegalStateException("bug");
                }));
    var observer = new Recorder<Account>();
    twins.spawn("a").observe(observer);
    payOnes("a", 200);
    Metadata fatal = book("a", new Withdrawn(1));
    book("a", new Paid(10));
    book("b", new Paid(3));

    Eventually.holds(() -> assertThat(observer.failures).hasSize(1));
    TwinFailedException failure = observer.failures.get(0);
    assertThat(failure)
        .hasCauseInstanceOf(kind)
        .hasMessageContainingAll("ledger/a", fatal.eventId());
    assertThat(failure.event()).contains(fatal);
    assertThatThrownBy(() -> twins.spawn("a").state().join())
        .hasCauseInstanceOf(TwinFailedException.class);
    assertThatThrownBy(() -> twins.spawn("a").run(account -> List.of()).join())
        .hasCauseInstanceOf(TwinFailedException.class);
    assertThat(twins.spawn("a").status().join().events()).isEqualTo(200);
    assertThat(twins.spawn("b").state().join().balance()).isEqualTo(3);

    reopen();
    assertThat(pond.register(new Ledger()).spawn("a").state().join().balance()).isEqualTo(209);
  }

  @Test
  void t2_reducersThatNeverReturnAreReportedAndHoldUpNobody() {
    reopen(builder -> builder.reducerTimeout(Duration.ofMillis(400)));
    var release = new Semaphore(0);
    Twins<Account> twins = pond.register(onWithdrawal(release::acquireUninterruptibly));
    var observer = new Recorder<Account>();
    twins.spawn("stuck0").observe(observer);
    int stuck = 3 * Runtime.getRuntime().availableProcessors();
    try {
      List<Metadata> fatal =
          IntStream.range(0, stuck).mapToObj(i -> book("stuck" + i, new Withdrawn(0))).toList();
      book("b", new Paid(3));
      assertThat(twins.spawn("b").state().join().balance()).isEqualTo(3);
      for (int i = 0; i < stuck; i++) {
        assertThatThrownBy(twins.spawn("stuck" + i).state()::join)
            .hasMessageContainingAll("is stuck", fatal.get(i).eventId());
      }
      Eventually.holds(() -> assertThat(observer.failures).hasSize(1));
    } finally {
      release.release(stuck);
    }
    book("stuck0", new Paid(4));
    observer.awaitLast(account -> account.balance() == 4);
  }

  @Test
  void t2_aPondClosesWhileAReducerSpins() {
    reopen(builder -> builder.reducerTimeout(Duration.ofMillis(200)));
    var spinning = new AtomicBoolean(true);
    try {
      book("a", new Withdrawn(0));
      Twin<Account> twin =
          pond.register(
                  onWithdrawal(
                      () -> {
                        while (spinning.get()) Thread.onSpinWait();
                      }))
              .spawn("a");
      assertThatThrownBy(twin.state()::join).hasMessageContaining("is stuck");
      reopen();
      assertThat(pond.register(new Ledger()).spawn("a").status().join().events()).isEqualTo(1);
    } finally {
      spinning.set(false);
    }
  }

  @Test
  void t3_anEventThatDoesNotDecodeIsKeptSkippedAndExplained() {
    Tags<Object> tags = Tags.named("account", "account:a");
    book("a", new Paid(1));
    Metadata unknown = pond.publish(tags, Map.of("type", "refunded")).join();
    pond.publish(tags, Map.of("type", "paid", "amount", "lots")).join();
    pond.publish(tags, Map.of("type", "paid", "amount", 2, "memo", "extra")).join();

    TwinStatus<Account> status = pond.register(new Ledger()).spawn("a").status().join();
    assertThat(List.of(status.state().balance(), status.events(), status.skipped()))
        .isEqualTo(List.of(3, 2L, 2L));
    assertThat(status.recentSkips().get(0).event()).isEqualTo(unknown);
    assertThat(status.recentSkips().get(0).reason()).contains("refunded");
    assertThat(status.recentSkips().get(1).reason()).contains("amount", "lots");
    assertThat(pond.query(tags)).hasSize(4);
    assertThat(pond.query(Ledger.ACCOUNT)).hasSize(2);
  }

  record Basket(List<Integer> items) {}

  static final class Tally {
    private final int[] sum = new int[1];
  }

  private record Adding<S>(Supplier<S> initial, BiFunction<S, Integer, S> add)
      implements Fish<S, Paid> {
    @Override
    public FishType type() {
      return FishType.of("adding", 1);
    }

    @Override
    public Where<Paid> where(String id) {
      return Ledger.ACCOUNT.withId(id).as(Paid.class);
    }

    @Override
    public S initialState(String id) {
      return initial.get();
    }

    @Override
    public S onEvent(S state, Paid paid, Metadata meta) {
      return add.apply(state, paid.amount());
    }
  }

  @Test
  void t5_aStateChangedInPlaceIsRefusedByName() {
    Twin<Tally> twin =
        pond.register(
                new Adding<>(
                    Tally::new,
                    (tally, amount) -> {
                      tally.sum[0] += amount;
                      return tally;
                    }))
            .spawn("a");
    book("a", new Paid(1));
    assertThatThrownBy(twin.state()::join)
        .hasMessageContainingAll(Tally.class.getName(), "changed in place");
  }

  @Test
  void t5_aSharedInitialStateThatOneTwinChangesLaterIsRefusedForAll() {
    var shared = new Basket(new ArrayList<>());
    Twins<Basket> twins =
        pond.register(
            new Adding<>(
                () -> shared,
                (basket, amount) -> {
                  if (amount > 1) basket.items().add(amount);
                  return new Basket(basket.items());
                }));
    payOnes("a", 100);
    assertThat(twins.spawn("a").state().join().items()).isEmpty();
    book("a", new Paid(2));
    assertThatThrownBy(twins.spawn("a").state()::join).hasMessageContaining(Basket.class.getName());
    assertThatThrownBy(twins.spawn("untouched").state()::join)
        .hasMessageContaining(Basket.class.getName());
  }

  @Test
  void t5_aMutableListThatIsCopiedIsFine() {
    Twin<Basket> twin =
        pond.register(
                new Adding<>(
                    () -> new Basket(new ArrayList<>()),
                    (basket, amount) -> {
                      var items = new ArrayList<>(basket.items());
                      items.add(amount);
                      return new Basket(items);
                    }))
            .spawn("a");
    List<Metadata> paid = payOnes("a", 100);
    twin.state().join();
    arrive(paid.get(70).lamport() - 1, entry("a", new Paid(9)));
    assertThat(twin.state().join().items()).hasSize(101).containsOnlyOnce(9);
  }
}
