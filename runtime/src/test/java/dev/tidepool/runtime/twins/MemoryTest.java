package dev.tidepool.runtime.twins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Pond;
import dev.tidepool.Subscription;
import dev.tidepool.Twin;
import dev.tidepool.Twins;
import dev.tidepool.WindowFish;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.fixtures.Eventually;
import dev.tidepool.runtime.fixtures.JavaProcess;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Ledger.Account;
import dev.tidepool.runtime.fixtures.PondFixture;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Row T8. */
class MemoryTest extends PondFixture {
  public static void main(String[] arguments) {
    try (Pond pond = Tidepool.open(Path.of(arguments[0]))) {
      Twins<Account> twins = pond.register(new Ledger());
      var answers = new ArrayDeque<CompletableFuture<Account>>();
      int answered = 0;
      for (int i = 0; i < 1_000_000 || !answers.isEmpty(); i++) {
        if (i < 1_000_000) answers.add(twins.spawn("twin" + i).state());
        if (i >= 1_000 && answers.remove().join().balance() == 0) answered++;
      }
      pond.publish(Collections.nCopies(100, Ledger.ACCOUNT.event(new Ledger.Paid(1)))).join();
      var windows = pond.register(WindowFish.ofLast(100, "large", id -> Ledger.ACCOUNT));
      for (int i = 0; i < 20_000; i++) windows.spawn("window" + i).state().join();
      System.out.println("answered " + answered);
    }
  }

  @Test
  void t8_aMillionTwinsTouchedOnceFitInASmallHeap(@TempDir Path scratch) throws IOException {
    List<String> options =
        List.of("-Xmx96m", "-XX:+ExitOnOutOfMemoryError", "-Djava.io.tmpdir=" + scratch);
    try (var process = new JavaProcess(options, MemoryTest.class, scratch.resolve("data"))) {
      assertThat(process.awaitLine("answered ")).isEqualTo("1000000");
    }
  }

  @Test
  void t8_aTwinSleepsOnceNobodyObservesItAndWakesWhenAsked() {
    reopen(builder -> builder.sleepAfter(Duration.ofMillis(10)));
    Twins<Account> twins = pond.register(new Ledger());
    Twin<Account> observed = twins.spawn("observed");
    Subscription observing = observed.observe(account -> {});
    book("observed", new Ledger.Paid(1));
    var observedState = new WeakReference<>(observed.state().join());

    Eventually.isCollected(new WeakReference<>(twins.spawn("idle").state().join()));
    assertThat(observedState.get()).isNotNull();
    observing.close();
    observing = null;
    Eventually.isCollected(observedState);
    book("observed", new Ledger.Paid(1));
    assertThat(observed.state().join().balance()).isEqualTo(2);
  }

  @Test
  void t8_whatIsSubscribedAndCancelledInALoopIsLetGo() {
    Twins<Account> twins = pond.register(new Ledger());
    Twin<Account> twin = twins.spawn("a");
    book("a", new Ledger.Paid(1));
    var cancelled = new ArrayList<WeakReference<Subscription>>();
    for (int i = 0; i < 2_000; i++) {
      Stream.of(
              twin.observe(account -> {}),
              twin.onTimeTravel(report -> {}),
              twin.keepRunning(account -> List.of()),
              pond.subscribe(Ledger.ACCOUNT, event -> {}),
              twins.observeAll(Ledger.ACCOUNT, seed -> "a", account -> false, open -> {}))
          .forEach(
              subscription -> {
                subscription.close();
                cancelled.add(new WeakReference<>(subscription));
              });
    }
    Eventually.holds(
        () -> {
          System.gc();
          assertThat(cancelled.stream().filter(reference -> reference.get() != null).count())
              .isZero();
        });
  }
}
