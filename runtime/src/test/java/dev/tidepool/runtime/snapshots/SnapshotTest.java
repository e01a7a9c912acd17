package dev.tidepool.runtime.snapshots;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.tidepool.Event;
import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Query;
import dev.tidepool.Where;
import dev.tidepool.WindowFish;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Ledger.Account;
import dev.tidepool.runtime.fixtures.Ledger.Paid;
import dev.tidepool.runtime.fixtures.PondFixture;
import dev.tidepool.runtime.store.SnapshotFile;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotTest extends PondFixture {
  private static final int HISTORY = 300;

  private static final class Tunable extends Ledger {
    final AtomicInteger version = new AtomicInteger(1);
    final AtomicBoolean localOnly = new AtomicBoolean();
    int bonus;

    @Override
    public FishType type() {
      return FishType.of("ledger", version.get());
    }

    @Override
    public Where<Entry> where(String id) {
      return localOnly.get() ? super.where(id).local() : super.where(id);
    }

    @Override
    public Account initialState(String id) {
      return new Account(bonus, 0);
    }
  }

  @BeforeEach
  void takeASnapshot() {
    payOnes("a", HISTORY);
    assertThat(callsToWake(new Tunable())).isEqualTo(HISTORY);
  }

  @Test
  void aTwinWakesFromItsSnapshotAndCanRollBackFromThere() {
    payOnes("a", 5);
    assertThat(callsToWake(new Tunable())).isEqualTo(5);
    Metadata recent =
        pond.query(Query.of(Ledger.ACCOUNT).newestFirst())
            .skip(10)
            .findFirst()
            .orElseThrow()
            .meta();
    arrive(recent.lamport() - 1, entry("a", new Paid(1)));
    assertThat(callsToWake(new Tunable())).isBetween(11L, 64L);
  }

  @Test
  void t4_aChangedVersionSelectionOrSettingDiscardsIt() {
    List<Consumer<Tunable>> changes =
        List.of(
            fish -> fish.version.set(2), fish -> fish.localOnly.set(true), fish -> fish.bonus = 5);
    for (Consumer<Tunable> change : changes) {
      var changed = new Tunable();
      change.accept(changed);
      assertThat(callsToWake(changed)).isEqualTo(HISTORY);
      assertThat(callsToWake(new Tunable())).isEqualTo(HISTORY);
    }
  }

  @Test
  void t4_changedCodeUnderTheSameVersionDiscardsIt(@TempDir Path builds) throws Exception {
    assertThat(stateUnderRate(builds.resolve("first"), 1)).isEqualTo(List.of(HISTORY, HISTORY));
    assertThat(stateUnderRate(builds.resolve("same"), 1)).isEqualTo(List.of(HISTORY, 0));
    assertThat(stateUnderRate(builds.resolve("changed"), 2))
        .isEqualTo(List.of(2 * HISTORY, HISTORY));
  }

  @Test
  void t4_aDamagedSnapshotOnlyCostsAReplay() throws Exception {
    pond.close();
    try (var file = new SnapshotFile(folder.resolve("snapshots.db"))) {
      SnapshotFile.Row row =
          file.newest(new SnapshotFile.Range("ledger/a", 0, 9, 0, Long.MAX_VALUE)).orElseThrow();
      row.snapshot()[row.snapshot().length / 2] ^= 1;
      file.put("ledger/a", row);
    }
    assertThat(callsToWake(new Tunable())).isEqualTo(HISTORY);
    pond.close();
    Files.writeString(folder.resolve("snapshots.db"), "rubbish".repeat(1_000));
    assertThat(callsToWake(new Tunable())).isEqualTo(HISTORY);
    assertThat(callsToWake(new Tunable())).as("snapshots work again").isZero();
  }

  @Test
  void t4_aSnapshotFromAnotherHistoryOfThisNodeIsNotUsed(@TempDir Path backup) throws IOException {
    pond.close();
    Files.copy(folder.resolve("log.db"), backup.resolve("log.db"));
    reopen();
    payOnes("a", 10);
    callsToWake(new Tunable());
    pond.close();
    Files.copy(
        backup.resolve("log.db"), folder.resolve("log.db"), StandardCopyOption.REPLACE_EXISTING);
    reopen();
    payOnes("b", 20);
    assertThat(callsToWake(new Tunable())).isEqualTo(HISTORY);
  }

  /** Its equals would pass a copy that has lost the sum. */
  record Forgetful(int count, @JsonIgnore Integer sum) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Forgetful that && that.count == count;
    }

    @Override
    public int hashCode() {
      return count;
    }
  }

  private abstract static class OnAccount<S> implements Fish<S, Ledger.Entry> {
    @Override
    public FishType type() {
      return FishType.of(getClass().getSimpleName(), 1);
    }

    @Override
    public Where<Ledger.Entry> where(String id) {
      return Ledger.ACCOUNT.withId(id);
    }
  }

  private static final class Summing extends OnAccount<Forgetful> {
    @Override
    public Forgetful initialState(String id) {
      return new Forgetful(0, 0);
    }

    @Override
    public Forgetful onEvent(Forgetful state, Ledger.Entry entry, Metadata meta) {
      return new Forgetful(state.count + 1, state.sum + 2);
    }
  }

  /** An empty set can be copied so only if it is an EnumSet, which decoding would not give. */
  private static final class Copying extends OnAccount<Set<Order>> {
    @Override
    public Set<Order> initialState(String id) {
      return EnumSet.noneOf(Order.class);
    }

    @Override
    public Set<Order> onEvent(Set<Order> state, Ledger.Entry entry, Metadata meta) {
      return EnumSet.copyOf(state);
    }
  }

  @Test
  void t5_aStateThatDoesNotSurviveEncodingIsReplayedInstead() {
    for (int run = 1; run <= 2; run++) {
      payOnes("a", 1);
      assertThat(pond.register(new Summing()).spawn("a").state().join().sum())
          .isEqualTo(2 * (HISTORY + run));
      assertThat(pond.register(new Copying()).spawn("a").state().join()).isEmpty();
      reopen();
    }
  }

  @Test
  void aFishThatIsGenericInItsEventsHasSnapshotsToo() {
    WindowFish<Ledger.Entry> fish = WindowFish.ofLast(3, "window", Ledger.ACCOUNT::withId);
    List<Event<Ledger.Entry>> window = pond.register(fish).spawn("a").state().join();
    pond.close();
    try (var file = new SnapshotFile(folder.resolve("snapshots.db"))) {
      assertThat(file.newest(new SnapshotFile.Range("window/a", 0, 9, 0, Long.MAX_VALUE)))
          .isPresent();
    }
    reopen();
    assertThat(pond.register(fish).spawn("a").state().join()).isEqualTo(window).hasSize(3);
  }

  private long callsToWake(Tunable fish) {
    reopen();
    int expected = fish.bonus + (int) pond.query(fish.where("a")).count();
    assertThat(pond.register(fish).spawn("a").state().join().balance()).isEqualTo(expected);
    reopen();
    return fish.calls.get();
  }

  /** Builds a fish whose helper class holds the rate, and gives its state and its reducer calls. */
  private List<Object> stateUnderRate(Path build, int rate) throws Exception {
    Path source =
        Files.writeString(
            Files.createDirectories(build).resolve("Rated.java"),
            """
        import dev.tidepool.*;
        public class Rated implements Fish<Integer, Object> {
          public static int calls;
          public FishType type() { return FishType.of("rated", 1); }
          public Where<Object> where(String id) { return Where.allEvents(); }
          public Integer initialState(String id) { return 0; }
          public Integer onEvent(Integer sum, Object event, Metadata meta) { calls++; return sum + Rates.get(); }
        }
        class Rates { static int get() { return %d; } }
        """
                .formatted(rate));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    try (var loader =
        new URLClassLoader(new URL[] {build.toUri().toURL()}, getClass().getClassLoader())) {
      Class<?> type = loader.loadClass("Rated");
      Object state =
          pond.register((Fish<?, ?>) type.getConstructor().newInstance()).spawn("a").state().join();
      reopen();
      return List.of(state, type.getField("calls").get(null));
    }
  }
}
