package dev.tidepool.runtime.log;

import static dev.tidepool.runtime.fixtures.Ledger.ACCOUNT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.Answer;
import dev.tidepool.Aql;
import dev.tidepool.Event;
import dev.tidepool.Metadata;
import dev.tidepool.NewEvent;
import dev.tidepool.OffsetMap;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.Twins;
import dev.tidepool.runtime.fixtures.Device;
import dev.tidepool.runtime.fixtures.Ledger;
import dev.tidepool.runtime.fixtures.Recorder;
import dev.tidepool.runtime.fixtures.ShuffledHost;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.DiskFullException;
import dev.tidepool.runtime.store.MemoryBlockStore;
import dev.tidepool.runtime.store.StorageException;
import dev.tidepool.runtime.twins.Settings;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A whole node on a disk in memory, whose peer is another log. */
class DamageTest {
  private static final long SMALL_TAIL = 4_000;

  private final MemoryBlockStore disk = new MemoryBlockStore();
  private final Random random = new Random(3);
  private ShuffledHost host;
  private Node node;

  private void start() {
    host = new ShuffledHost(random, new HashMap<>());
    node = new Node(host, EventLog.open(disk, random, SMALL_TAIL), Settings.DEFAULTS);
    host.runAll();
  }

  @ParameterizedTest
  @EnumSource(Shelf.class)
  void l3_aFlippedBitOnAnyShelfIsFoundAndMendedInPlace(Shelf shelf) {
    start();
    for (int round = 0; round < 12; round++) {
      fill();
      List<StoredEvent> events = all();
      LogView peer = copyOf(events);
      String nodeId = node.nodeId();
      long history = node.log().historyId(1);
      assertThat(disk.flipBit(random, shelf)).isTrue();
      if (round % 3 > 0) start();
      new Scrub(node.log(), node.problems()).checkAll();
      assertThat(node.log().shelves().damage().places().size() + node.problems().incidents().size())
          .isPositive();
      host.letTimePass();
      supplyFrom(peer);
      assertThat(node.problems().conditions()).isEmpty();

      start();
      new Scrub(node.log(), node.problems()).checkAll();
      assertThat(node.log().shelves().damage().places()).isEmpty();
      assertThat(all()).isEqualTo(events);
      assertThat(tagged("account:1", node.log().view())).isEqualTo(tagged("account:1", peer));
      assertThat(node.nodeId()).isEqualTo(nodeId);
      assertThat(node.log().historyId(1)).isEqualTo(history);
      assertThat(node.log().kept(Shelf.CONSUMERS, -7)).containsExactly(7);
      assertThat(node.log().importProgress(5).rows()).isEqualTo(1);
      assertThat(events.stream().filter(event -> node.log().view().sharesKey(event.meta())))
          .hasSize(2 * (round + 1) + 1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TAIL", "BLOCKS"})
  void l3_whatIsIntactIsServedAndTheRestRecoversOnceMended(Shelf shelf) {
    start();
    pay("lost", 5);
    pay("sound", 1);
    pay("lost", 6);
    if (shelf == Shelf.BLOCKS) node.log().sealTail();
    LogView peer = copyOf(all());
    disk.get(shelf, 0)[3] ^= 1;
    start();

    var observer = new Recorder<Ledger.Account>();
    var subscriber = new Recorder<Event<Ledger.Entry>>();
    Twins<Ledger.Account> accounts = node.register(new Ledger());
    accounts.spawn("lost").observe(observer);
    node.subscribe(ACCOUNT.withId("lost"), OffsetMap.EMPTY, subscriber);
    var answers = new Recorder<Answer<Integer>>();
    Aql<Integer> amounts = Aql.of("FROM 'account:lost' SELECT _.amount", Integer.class);
    node.subscribe(amounts, answers);
    pay("sound", 2);
    host.letTimePass();
    assertThat(accounts.spawn("sound").state().join().balance()).isEqualTo(3);
    assertThat(observer.seen).isEmpty();
    assertThat(observer.failures).last().asString().contains("damaged at row 0 of BLOCKS");
    assertThat(subscriber.seen).isEmpty();
    assertThat(answers.seen).singleElement().asString().contains("The subscription waits");
    assertThatThrownBy(() -> node.answers(amounts).toList()).hasMessageContaining("is damaged");
    assertThatThrownBy(this::all).isInstanceOf(DamagedLogException.class);
    assertThat(node.problems().conditions()).singleElement().asString().contains("damaged");

    supplyFrom(peer);
    assertThat(observer.seen).extracting(Ledger.Account::balance).containsExactly(11);
    assertThat(subscriber.seen).hasSize(2);
    assertThat(answers.seen).filteredOn(Answer.Result.class::isInstance).hasSize(2);
    assertThat(node.problems().conditions()).isEmpty();
  }

  @Test
  void l3_eventsThatAreNotTheLostOnesAreRefused() {
    StoredEvent lost = loseAKeyedEvent();
    LostBlock block = node.mender().lostBlocks().get(0);
    assertThat(block.offer(List.of(new StoredEvent(lost.meta(), new byte[] {1}, true)))).isFalse();
    host.letTimePass();
    assertThat(node.problems().conditions()).hasSize(1);
    assertThat(block.offer(List.of(lost))).isTrue();
    host.letTimePass();
    assertThat(all()).containsExactly(lost);
  }

  @Test
  void l3_aKeyThatMayLieInTheDamagedPartIsNeverCountedTwice() {
    StoredEvent lost = loseAKeyedEvent();
    CompletableFuture<Metadata> retry = node.publish(keyed("k"));
    CompletableFuture<Metadata> other = node.publish(keyed("other"));
    assertThatThrownBy(retry::join).hasCauseInstanceOf(DamagedLogException.class);
    assertThat(other.join().lamport()).isGreaterThan(lost.meta().lamport());
    receive(new Device("late").write(1_000, keyed("k")));
    supplyFrom(copyOf(List.of(lost)));
    assertThat(node.register(new Ledger()).spawn("1").state().join().balance()).isEqualTo(2);
  }

  @Test
  void l3_aCommitThatIsDamagedTwiceOverIsRefusedWithTheRemedy() {
    start();
    pay("1", 1);
    disk.get(Shelf.TAIL, 0)[0] ^= 1;
    disk.get(Shelf.TAIL, 1)[0] ^= 1;
    assertThatThrownBy(this::start).hasMessageContaining(StorageException.START_AFRESH);
  }

  @Test
  void l3_aRunWhoseCommitsHaveVanishedIsRefused() {
    start();
    pay("1", 1);
    disk.clear(Shelf.TAIL);
    disk.sync();
    assertThatThrownBy(this::start).hasMessageContaining(StorageException.START_AFRESH);
  }

  @Test
  void l4_aFullDiskFailsWritesAloneUntilThereIsRoom() {
    StoredEvent lost = loseAKeyedEvent();
    pay("2", 4);
    disk.limitTo(disk.usedBytes());
    assertThatThrownBy(() -> pay("2", 100)).hasCauseInstanceOf(DiskFullException.class);
    assertThat(node.problems().incidents()).contains("The simulated disk is full.");
    start();
    host.letTimePass();
    supplyFrom(copyOf(List.of(lost)));
    assertThat(node.register(new Ledger()).spawn("2").state().join().balance()).isEqualTo(4);
    assertThat(node.problems().conditions()).hasSize(1);

    disk.limitTo(Long.MAX_VALUE);
    host.letTimePass(2);
    assertThat(node.problems().conditions()).isEmpty();
    assertThat(pay("2", 1).offset()).isZero();
    assertThat(all()).hasSize(3);
  }

  private StoredEvent loseAKeyedEvent() {
    start();
    node.publish(keyed("k")).join();
    StoredEvent lost = all().get(0);
    disk.get(Shelf.TAIL, 0)[3] ^= 1;
    start();
    host.letTimePass();
    return lost;
  }

  /** Leaves a row on every shelf, and streams interleaved within blocks and commits. */
  private void fill() {
    List<Device> devices =
        List.of(new Device("a" + node.log().end()), new Device("b" + node.log().end()));
    node.publish(keyed("shared")).join();
    receive(
        IntStream.range(0, 200)
            .mapToObj(i -> devices.get(random.nextInt(2)).write(i, entry(i % 3 + "", i)))
            .toArray(StoredEvent[]::new));
    receive(devices.get(0).write(300, keyed("shared")), devices.get(1).write(300, keyed("shared")));
    var imported = new Draft("app", List.of("old"), null, new byte[] {1});
    var unused = node.writer().importRows(5, 0, List.of(imported));
    var kept = node.writer().keep(Shelf.CONSUMERS, -7, new byte[] {7});
    node.membership().followTime();
    host.letTimePass();
    pay("1", 1);
    assertThat(kept).isCompleted();
  }

  private void supplyFrom(LogView peer) {
    for (LostBlock block : node.mender().lostBlocks()) {
      while (!block.missing().isEmpty())
        assertThat(block.offer(peer.readSpans(block.missing(), 500))).isTrue();
    }
    host.letTimePass();
  }

  /** The same events, which have arrived in another order. */
  private LogView copyOf(List<StoredEvent> events) {
    EventLog log = EventLog.open(new MemoryBlockStore(), random, SMALL_TAIL);
    new LogWriter(log, host, Runnable::run)
        .receive(events.stream().sorted(Comparator.comparing(e -> e.meta().stream())).toList())
        .join();
    return log.view();
  }

  private void receive(StoredEvent... events) {
    CompletableFuture<?> stored = node.writer().receive(List.of(events));
    host.runAll();
    assertThat(stored).isCompleted();
  }

  private Metadata pay(String account, int amount) {
    Metadata paid = node.publish(entry(account, amount)).join();
    host.runAll();
    return paid;
  }

  private List<StoredEvent> all() {
    return node.log().view().arrivals(Selection.ALL, 0).stream().toList();
  }

  private static List<StoredEvent> tagged(String tag, LogView log) {
    return log.read(Scan.of(new Selection.Tagged(tag), Order.LOG)).stream().toList();
  }

  private static NewEvent entry(String account, int amount) {
    return ACCOUNT.withId(account).event(new Ledger.Paid(amount));
  }

  private static NewEvent keyed(String key) {
    return entry("1", 1).withKey(key);
  }
}
