package dev.tidepool.runtime.twins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.Event;
import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.NewEvent;
import dev.tidepool.Order;
import dev.tidepool.Tags;
import dev.tidepool.TimeTravel;
import dev.tidepool.Twin;
import dev.tidepool.TwinStatus;
import dev.tidepool.runtime.fixtures.Device;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Recorder;
import dev.tidepool.runtime.fixtures.ShuffledNode;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The one invariant, under any arrival order, batching, scheduling, sleep, crash and restart. */
class PlainFoldTest {
  private static final int POISON = 13;

  /** It throws on one entry at some balances, so a late event can break it and mend it. */
  private static final class Moody extends Ledger {
    private final Order order;
    private final boolean resets;

    Moody(Order order, boolean resets) {
      this.order = order;
      this.resets = resets;
    }

    @Override
    public Order order() {
      return order;
    }

    @Override
    public boolean isReset(Entry entry) {
      return resets && entry instanceof Counted;
    }

    @Override
    public Account onEvent(Account account, Entry entry, Metadata meta) {
      if (entry.equals(new Paid(POISON)) && account.balance() % 3 == 0)
        throw new IllegalStateException("poison");
      return super.onEvent(account, entry, meta);
    }
  }

  private record Written(StoredEvent stored, Object payload) {
    Metadata meta() {
      return stored.meta();
    }
  }

  /** The state is null after a failure. The effective events are those since the last reset. */
  private record Outcome(
      Ledger.Account state, long events, long skipped, Set<Metadata> effective) {}

  private Random random;
  private Moody fish;
  private List<Written> held;
  private ShuffledNode node;
  private Twin<Ledger.Account> twin;

  @Property(tries = 250, seed = "2")
  void aTwinIsThePlainFoldOfWhatItsNodeHolds(@ForAll long seed) {
    begin(seed);
    List<Deque<Written>> streams = randomStreams();
    Recorder<Ledger.Account> observer = null;
    var possible = new HashSet<>(Set.of(fish.initialState("a")));
    while (!streams.isEmpty()) {
      deliverChunk(streams);
      possible.add(plainFold(held).state);
      node.host.runSome(random.nextInt(6));
      switch (random.nextInt(12)) {
        case 0, 1, 2 -> assertAgrees();
        case 3, 4 -> node.host.letTimePass(3);
        case 5 -> assertPastAgrees();
        case 6 -> {
          if (observer != null) continue;
          observer = new Recorder<>();
          twin.observe(observer);
        }
        case 7 -> {
          if (observer != null)
            assertThat(observer.seen).as("no half-way state").isSubsetOf(possible);
          observer = null;
          closeOrCrashAndStart();
        }
        default -> {}
      }
    }
    node.host.runAll();
    node.host.letTimePass(2);
    Ledger.Account expected = plainFold(held).state;
    if (observer != null && expected != null)
      assertThat(observer.seen).isSubsetOf(possible).endsWith(expected);
    assertAgrees();
  }

  /** The horizon moves with no regard for what is yet to come, so it is often broken. */
  @Property(tries = 80, seed = "7")
  void aSettledStateIsThePlainFoldOfWhatLiesBelowTheHorizon(@ForAll long seed) {
    begin(seed);
    Recorder<Ledger.Account> observer = null;
    var possible = new HashSet<>(Set.of(fish.initialState("a")));
    for (List<Deque<Written>> streams = randomStreams(); !streams.isEmpty(); ) {
      if (random.nextBoolean()) {
        deliverChunk(streams);
      } else {
        long reach = node.horizon.lamport() + random.nextInt(1 << random.nextInt(8));
        node.advanceTo(new Horizon(reach, reach + random.nextInt(-40, 40)));
      }
      Ledger.Account expected = plainFold(heldBelowHorizon()).state;
      possible.add(expected);
      node.host.runSome(random.nextInt(6));
      switch (random.nextInt(12)) {
        case 0, 1, 2 -> assertSettledAgrees();
        case 3 -> node.host.letTimePass(3);
        case 4 -> {
          if (!held.isEmpty()) assertPastAgrees();
        }
        case 5 -> {
          if (observer != null) continue;
          observer = new Recorder<>();
          twin.observeSettled(observer);
        }
        case 6, 7, 8 -> {
          if (observer == null || expected == null) continue;
          node.host.runAll();
          node.host.letTimePass(2);
          assertThat(observer.seen).isSubsetOf(possible).endsWith(expected);
        }
        case 9 -> {
          observer = null;
          closeOrCrashAndStart();
        }
        default -> {}
      }
    }
    assertSettledAgrees();
  }

  @Property(tries = 100, seed = "5")
  void aTimeTravelReportsWhatThePlainFoldsDifferIn(@ForAll long seed) {
    begin(seed);
    var reports = new Recorder<TimeTravel<Ledger.Account>>();
    twin.onTimeTravel(reports);
    node.host.runAll();
    for (List<Deque<Written>> streams = randomStreams(); !streams.isEmpty(); reports.seen.clear()) {
      List<Metadata> old = held.stream().map(Written::meta).toList();
      Outcome before = plainFold(held);
      deliverChunk(streams);
      node.host.runAll();
      node.host.letTimePass(2);
      Outcome after = plainFold(held);
      if (before.state == null || after.state == null) continue;
      Set<Metadata> undone = new HashSet<>(before.effective);
      undone.removeAll(after.effective);
      if (!fish.resets && !undone.isEmpty()) assertThat(reports.seen).hasSize(1);
      for (TimeTravel<Ledger.Account> report : reports.seen) {
        assertThat(report.before()).isEqualTo(before.state);
        assertThat(report.after()).isEqualTo(after.state);
        assertThat(report.late()).extracting(Event::meta).noneMatch(old::contains);
        if (!fish.resets)
          assertThat(report.undone())
              .extracting(Event::meta)
              .containsExactlyInAnyOrderElementsOf(undone);
      }
    }
  }

  private void begin(long seed) {
    random = new Random(seed);
    fish = new Moody(random.nextInt(4) == 0 ? Order.TIME : Order.LOG, random.nextBoolean());
    held = new ArrayList<>();
    node = new ShuffledNode(random);
    twin = node.pond.register(fish).spawn("a");
  }

  private void closeOrCrashAndStart() {
    if (random.nextBoolean()) node.pond.close();
    node.start();
    twin = node.pond.register(fish).spawn("a");
  }

  private void deliverChunk(List<Deque<Written>> streams) {
    int pick = random.nextInt(streams.size());
    Deque<Written> stream = streams.get(pick);
    List<Written> chunk =
        Stream.generate(stream::remove)
            .limit(Math.min(stream.size(), 1 << random.nextInt(8)))
            .toList();
    if (stream.isEmpty()) streams.remove(pick);
    node.receive(chunk.stream().map(Written::stored).toList());
    held.addAll(chunk);
  }

  private void assertAgrees() {
    Outcome expected = plainFold(held);
    TwinStatus<Ledger.Account> status = twin.status().join();
    assertThat(status.failure().isPresent() ? null : status.state()).isEqualTo(expected.state);
    assertThat(List.of(status.events(), status.skipped()))
        .containsExactly(expected.events, expected.skipped);
  }

  private void assertSettledAgrees() {
    Outcome expected = plainFold(heldBelowHorizon());
    if (expected.state == null)
      assertThatThrownBy(() -> twin.settledState().join()).hasRootCauseMessage("poison");
    else assertThat(twin.settledState().join()).isEqualTo(expected.state);
    TwinStatus<Ledger.Account> status = twin.status().join();
    assertThat(status.horizon()).isEqualTo(node.horizon);
    assertThat(status.settledState()).isEqualTo(Optional.ofNullable(expected.state));
    if (status.settled()) assertThat(plainFold(held)).isEqualTo(expected);
    else assertThat(heldBelowHorizon()).hasSizeLessThan(held.size());
  }

  private List<Written> heldBelowHorizon() {
    return held.stream()
        .filter(
            event ->
                fish.order == Order.TIME
                    ? event.meta().timestampMicros() < node.horizon.timeMicros()
                    : event.meta().lamport() < node.horizon.lamport())
        .toList();
  }

  private void assertPastAgrees() {
    Metadata at = held.get(random.nextInt(held.size())).meta();
    Ledger.Account expected =
        plainFold(
                held.stream().filter(event -> plainOrder().compare(event.meta(), at) <= 0).toList())
            .state;
    if (expected == null)
      assertThatThrownBy(() -> twin.stateAt(at).join()).hasRootCauseMessage("poison");
    else assertThat(twin.stateAt(at).join()).isEqualTo(expected);
  }

  private Comparator<Metadata> plainOrder() {
    return Comparator.<Metadata>comparingLong(
            meta -> fish.order == Order.TIME ? meta.timestampMicros() : 0)
        .thenComparingLong(Metadata::lamport)
        .thenComparing(Metadata::stream);
  }

  private Outcome plainFold(List<Written> events) {
    Ledger.Account state = fish.initialState("a");
    long folded = 0;
    long skipped = 0;
    var keys = new HashSet<String>();
    var effective = new HashSet<Metadata>();
    for (Written event :
        events.stream().sorted(Comparator.comparing(Written::meta, plainOrder())).toList()) {
      String key = event.meta().idempotencyKey();
      if (!event.meta().tags().contains("account:a") || (key != null && !keys.add(key))) continue;
      if (!(event.payload instanceof Ledger.Entry entry)) {
        if (state != null) skipped++;
        continue;
      }
      if (fish.isReset(entry)) {
        state = fish.initialState("a");
        folded = 0;
        skipped = 0;
        effective.clear();
      }
      if (state == null) continue;
      try {
        Ledger.Account next = fish.onEvent(state, entry, event.meta());
        if (!next.equals(state)) effective.add(event.meta());
        state = next;
        folded++;
      } catch (IllegalStateException poisoned) {
        state = null;
      }
    }
    return new Outcome(state, folded, skipped, effective);
  }

  private List<Deque<Written>> randomStreams() {
    int resetOdds = 1 << random.nextInt(3, 11);
    var streams = new ArrayList<Deque<Written>>();
    for (int s = random.nextInt(1, 5); s >= 0; s--) {
      var device = new Device("device" + s);
      var stream = new ArrayDeque<Written>();
      long lamport = random.nextInt(300);
      for (int left = random.nextInt(1, 300); left > 0; left--) {
        Object payload = randomPayload(resetOdds);
        NewEvent event =
            Tags.named("account", random.nextInt(5) == 0 ? "account:b" : "account:a")
                .event(payload);
        if (random.nextInt(payload instanceof Ledger.Counted ? 2 : 12) == 0)
          event = event.withKey("key" + random.nextInt(30));
        lamport += random.nextInt(1, 4);
        stream.add(
            new Written(device.write(lamport, lamport + random.nextInt(-40, 40), event), payload));
      }
      streams.add(stream);
    }
    return streams;
  }

  private Object randomPayload(int resetOdds) {
    if (random.nextInt(resetOdds) == 0) return new Ledger.Counted(random.nextInt(20));
    if (random.nextInt(600) == 0) return new Ledger.Paid(POISON);
    if (random.nextInt(40) == 0) return "unreadable";
    return random.nextBoolean()
        ? new Ledger.Paid(random.nextInt(8))
        : new Ledger.Withdrawn(random.nextInt(12));
  }
}
