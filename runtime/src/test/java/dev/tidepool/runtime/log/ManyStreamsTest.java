package dev.tidepool.runtime.log;

import static dev.tidepool.runtime.fixtures.Ledger.ACCOUNT;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.tidepool.Aql;
import dev.tidepool.NewEvent;
import dev.tidepool.OffsetMap;
import dev.tidepool.Twins;
import dev.tidepool.runtime.fixtures.Device;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.ShuffledHost;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.store.MemoryBlockStore;
import dev.tidepool.runtime.twins.Settings;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Cost is counted in bytes allocated, on the one thread that does all of a node's work. */
class ManyStreamsTest {
  private static final int EVENTS = 20_000;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @Test
  void s13_dailyWorkCostsTheSameWithTwentyThousandStreams() {
    Map<String, Long> few = costsWith(20);
    Map<String, Long> many = costsWith(EVENTS);
    assertThat(many.remove("start") - few.get("start")).isLessThan(500L * EVENTS);
    // One copy of the offsets would add 1 MB.
    many.forEach((work, bytes) -> assertThat(bytes).as(work).isLessThan(few.get(work) + 20_000));
  }

  private Map<String, Long> costsWith(int streams) {
    var host = new ShuffledHost(new Random(1), new HashMap<>());
    var disk = new MemoryBlockStore();
    List<Device> devices = IntStream.range(0, streams).mapToObj(i -> new Device("d" + i)).toList();
    new LogWriter(EventLog.open(disk, host.random(), 1), host, Runnable::run)
        .receive(
            IntStream.range(0, EVENTS)
                .mapToObj(i -> devices.get(i % streams).write(i, paid(i / 10)))
                .toList())
        .join();
    Supplier<Node> start =
        () -> new Node(host, EventLog.open(disk, host.random()), Settings.DEFAULTS);
    Node node = start.get();
    Twins<Ledger.Account> accounts = node.register(new Ledger());
    var work = new TreeMap<String, IntFunction<?>>();
    work.put("start", i -> start.get());
    work.put("publish", i -> node.publish(paid(-1)).join());
    work.put("wake", i -> accounts.spawn("" + i).state().join());
    work.put(
        "subscribe", i -> node.subscribe(ACCOUNT.withId("" + i), OffsetMap.EMPTY, event -> {}));
    work.put("query", i -> node.answers(Aql.of("FROM 'account:7'", Object.class)).toList());
    var costs = new TreeMap<String, Long>();
    work.forEach((name, task) -> costs.put(name, leastCost(task, host)));
    return costs;
  }

  private long leastCost(IntFunction<?> task, ShuffledHost host) {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 5; i++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      assertThat(task.apply(i)).isNotNull();
      host.runAll();
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    return least;
  }

  private static NewEvent paid(int account) {
    return ACCOUNT.withId("" + account).event(new Ledger.Paid(1));
  }
}
