package dev.tidepool.runtime.consumers;

import static dev.tidepool.runtime.fixtures.Ledger.ACCOUNT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Delivery;
import dev.tidepool.DurableConsumer;
import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.NewEvent;
import dev.tidepool.Order;
import dev.tidepool.runtime.fixtures.Device;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.ShuffledNode;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Nothing is dropped under any arrival order, horizon, batching, failure, restart and crash. */
class EveryEventTest {
  private Random random;
  private ShuffledNode node;
  private DurableConsumer<Ledger.Entry> consumer;
  private List<Delivery<Ledger.Entry>> confirmed;

  @Property(tries = 150, seed = "3")
  void q3_everyEventIsDeliveredAndOnlyACrashRepeatsOne(@ForAll long seed) {
    random = new Random(seed);
    node = new ShuffledNode(random);
    confirmed = new ArrayList<>();
    boolean settled = random.nextInt(3) > 0;
    Order order = settled && random.nextBoolean() ? Order.TIME : Order.LOG;
    consumer =
        settled
            ? DurableConsumer.ofSettled("c", ACCOUNT.withId("a")).in(order)
            : DurableConsumer.ofArrivals("c", ACCOUNT.withId("a"));
    boolean crashes = random.nextInt(3) == 0;
    boolean breaks = random.nextBoolean();
    List<Device> devices = List.of(new Device("a"), new Device("b"), new Device("c"));
    long[] clocks = new long[devices.size()];
    var selected = new ArrayList<Metadata>();
    start();
    for (int step = 0; step < 60; step++) {
      int author = random.nextInt(devices.size());
      var chunk = new ArrayList<StoredEvent>();
      for (int left = random.nextInt(12); left > 0; left--) {
        clocks[author] += random.nextInt(1, 4);
        boolean isSelected = random.nextInt(5) > 0;
        NewEvent event = ACCOUNT.withId(isSelected ? "a" : "b").event(new Ledger.Paid(1));
        if (random.nextInt(10) == 0) event = event.withKey("key" + random.nextInt(20));
        StoredEvent stored =
            devices.get(author).write(clocks[author], clocks[author] + random.nextInt(20), event);
        chunk.add(stored);
        if (isSelected) selected.add(stored.meta());
      }
      node.receive(chunk);
      long reach = breaks ? clocks[author] : Arrays.stream(clocks).min().orElseThrow();
      if (random.nextBoolean()) node.advanceTo(new Horizon(reach, reach));
      node.host.runSome(random.nextInt(4));
      if (random.nextInt(4) == 0) node.host.letTimePass();
      if (random.nextInt(12) == 0) {
        if (crashes) node.start();
        else node.restart();
        start();
      }
      if (settled)
        assertThat(confirmed)
            .allMatch(delivery -> node.horizon.covers(delivery.event().meta(), order));
    }
    node.settleBelow(Long.MAX_VALUE);
    node.host.letTimePass(300);

    if (settled) selected.sort(order);
    var keys = new HashSet<String>();
    List<Metadata> owed =
        selected.stream()
            .filter(meta -> meta.idempotencyKey() == null || keys.add(meta.idempotencyKey()))
            .toList();
    List<Metadata> given = metas(confirmed.stream());
    assertThat(new HashSet<>(given)).containsAll(owed);
    assertThat(node.pond.consumers().list().get(0).lag()).isZero();
    if (!settled || !breaks) {
      assertThat(crashes ? given.stream().distinct().toList() : given).isEqualTo(owed);
      assertThat(confirmed).noneMatch(Delivery::isLate);
    } else if (!crashes) {
      assertThat(given).doesNotHaveDuplicates();
      assertThat(metas(confirmed.stream().filter(delivery -> !delivery.isLate())))
          .isSortedAccordingTo(order);
      assertThat(confirmed.stream().map(Delivery::id).distinct()).hasSameSizeAs(owed);
    }
  }

  private void start() {
    node.pond
        .consumers()
        .startInBatches(
            consumer,
            1 << random.nextInt(6),
            batch -> {
              if (random.nextInt(40) == 0) throw new Unavailable();
              confirmed.addAll(batch);
            });
  }

  private static List<Metadata> metas(Stream<Delivery<Ledger.Entry>> deliveries) {
    return deliveries.map(delivery -> delivery.event().meta()).toList();
  }

  private static final class Unavailable extends Exception {
    private static final long serialVersionUID = 1;

    Unavailable() {
      super(null, null, false, false);
    }
  }
}
