package dev.tidepool.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Metadata;
import dev.tidepool.OffsetMap;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Row T9: whatever is asked of the index, a plain filter and sort give the same. */
class IndexTest {
  // "Aa" and "BB" have the same hash code.
  private static final List<String> TAGS = List.of("a", "b", "c", "a:1", "a:2", "Aa", "BB", "ü");

  @Property(tries = 60, seed = "9")
  void t9_theIndexAgreesWithAPlainFilter(@ForAll long seed) {
    var random = new Random(seed);
    var disk = new MemoryBlockStore();
    long tailBytes = 1L << random.nextInt(8, 17);
    EventLog log = EventLog.open(disk, random, tailBytes);
    List<StoredEvent> all = randomEvents(random, log.nodeId());
    var writer = new LogWriter(log, Clock.SYSTEM, Runnable::run);
    for (int next = 0, size; next < all.size(); next += size) {
      size = Math.min(all.size() - next, random.nextInt(1, 60));
      writer.receive(all.subList(next, next + size)).join();
    }
    if (random.nextBoolean()) log = EventLog.open(disk, random, tailBytes);

    for (int i = 0; i < 30; i++) checkOneRead(random, log, all);
    for (int position = 0; position < all.size(); position++) {
      Metadata meta = all.get(position).meta();
      boolean isSealed = position < log.view().tail().start();
      assertThat(log.view().positionBefore(meta.stream(), meta.offset()))
          .isEqualTo(isSealed ? 0 : position);
    }
    for (int key = 0; key < 5; key++) {
      String wanted = TAGS.get(key);
      assertThat(log.view().withKey(wanted).stream())
          .containsExactlyElementsOf(
              all.stream().filter(event -> wanted.equals(event.meta().idempotencyKey())).toList());
    }
  }

  @Test
  void blocksThatAllOverlapAreStillMergedInOrder() {
    var random = new Random(3);
    EventLog log = EventLog.open(new MemoryBlockStore(), random);
    var writer = new LogWriter(log, Clock.SYSTEM, Runnable::run);
    int count = 120_000;
    for (int first = 0; first < count; first += 10_000) {
      writer
          .receive(
              IntStream.range(first, first + 10_000)
                  .mapToObj(
                      i ->
                          new StoredEvent(
                              new Metadata(i, "s-1", i, random.nextInt(), "app", List.of(), null),
                              new byte[150],
                              true))
                  .toList())
          .join();
    }
    List<Metadata> read =
        log.view().read(Scan.of(Selection.ALL, Order.TIME)).stream()
            .map(StoredEvent::meta)
            .toList();
    assertThat(read).hasSize(count).isSortedAccordingTo(Order.TIME).doesNotHaveDuplicates();
  }

  private static void checkOneRead(Random random, EventLog log, List<StoredEvent> all) {
    Selection selection = randomSelection(random, 2);
    int to = random.nextBoolean() ? all.size() : random.nextInt(all.size() + 1);
    int from = random.nextBoolean() ? 0 : random.nextInt(to + 1);
    LogView view = log.view().before(to);
    List<StoredEvent> matching =
        all.subList(from, to).stream()
            .filter(event -> selection.matches(event.meta(), log.identity()))
            .toList();
    assertThat(view.arrivals(selection, from).stream())
        .as("%s", selection)
        .containsExactlyElementsOf(matching);

    Order order = random.nextBoolean() ? Order.LOG : Order.TIME;
    boolean backwards = random.nextBoolean();
    Comparator<Metadata> direction = backwards ? order.reversed() : order;
    Metadata after =
        all.isEmpty() || random.nextBoolean() ? null : all.get(random.nextInt(all.size())).meta();
    var bound =
        new OffsetMap(Map.of("x-1", random.nextLong(-1, 100), "x-10", random.nextLong(-1, 200)));
    Scan scan = Scan.of(selection, order).arrivedFrom(from).startingAfter(after);
    assertThat(view.read(backwards ? scan.backwards() : scan, bound).stream())
        .as("%s", scan)
        .containsExactlyElementsOf(
            matching.stream()
                .filter(
                    event ->
                        !bound.contains(event.meta())
                            && (after == null || direction.compare(event.meta(), after) > 0))
                .sorted(Comparator.comparing(StoredEvent::meta, direction))
                .toList());
  }

  private static List<StoredEvent> randomEvents(Random random, String nodeId) {
    List<String> streams = List.of("x-1", "x-10", "x-2", nodeId + "-5");
    var lamports = new long[streams.size()];
    var offsets = new long[streams.size()];
    var events = new ArrayList<StoredEvent>();
    for (int left = random.nextInt(500); left > 0; left--) {
      int s = random.nextInt(streams.size());
      lamports[s] += random.nextInt(1, 3 + 5 * s);
      long timestamp = random.nextBoolean() ? lamports[s] : random.nextLong(-50, 50);
      List<String> tags = TAGS.stream().filter(tag -> random.nextInt(4) == 0).toList();
      String key = random.nextInt(20) == 0 ? TAGS.get(random.nextInt(5)) : null;
      var meta =
          new Metadata(
              lamports[s],
              streams.get(s),
              offsets[s]++,
              timestamp,
              "app" + random.nextInt(2),
              tags,
              key);
      events.add(new StoredEvent(meta, new byte[random.nextInt(20)], random.nextBoolean()));
    }
    return events;
  }

  private static Selection randomSelection(Random random, int depth) {
    int kind = random.nextInt(-2, depth == 0 ? 7 : 14);
    Selection.Side side = List.of(Selection.Side.values()).get(random.nextInt(4));
    if (kind == -2) return new Selection.TimeBound(side, random.nextLong(-60, 400));
    if (kind == -1) return new Selection.KeyBound(side, random.nextInt(400), "");
    if (kind == 0) return new Selection.Local();
    if (kind == 1) return new Selection.FromApp("app0");
    if (kind == 2) return new Selection.Tagged("unused");
    if (kind < 7) return new Selection.Tagged(TAGS.get(random.nextInt(TAGS.size())));
    // With no parts these are "all" and "none".
    List<Selection> parts =
        Stream.generate(() -> randomSelection(random, depth - 1))
            .limit(random.nextInt(random.nextInt(8) == 0 ? 14 : 4))
            .toList();
    return random.nextBoolean() ? new Selection.And(parts) : new Selection.Or(parts);
  }
}
