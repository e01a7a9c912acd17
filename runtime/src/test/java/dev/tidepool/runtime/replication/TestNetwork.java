package dev.tidepool.runtime.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.runtime.horizon.Enrolment;
import dev.tidepool.runtime.horizon.Ground;
import dev.tidepool.runtime.horizon.Membership;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.function.UnaryOperator;

/** Nodes with real logs, on one thread and a virtual clock, joined by links with seeded faults. */
final class TestNetwork implements Clock {
  private record Task(long atNanos, long sequence, Runnable action) {}

  final Random random;
  final List<String> problems = new ArrayList<>();
  double loss;
  double repeats;
  int maxDelayMillis = 1;
  int dropped;

  private final Queue<Task> tasks =
      new PriorityQueue<>(
          Comparator.comparingLong(Task::atNanos).thenComparingLong(Task::sequence));
  private final List<Node> nodes = new ArrayList<>();
  private long nowNanos;
  private long sequence;

  TestNetwork(long seed) {
    random = new Random(seed);
  }

  @Override
  public long wallMicros() {
    return nowNanos / 1000;
  }

  @Override
  public long monotonicNanos() {
    return nowNanos;
  }

  Node start(MemoryBlockStore disk) {
    var node = new Node(disk);
    nodes.add(node);
    return node;
  }

  Node start() {
    return start(new MemoryBlockStore());
  }

  End link(Node from, Node to) {
    var near = new End(from);
    near.far = new End(to);
    near.far.far = near;
    near.dialled = near.peer();
    from.listener.onUp(near);
    to.listener.onUp(near.far);
    return near;
  }

  void runFor(Duration time) {
    long end = nowNanos + time.toNanos();
    while (step(end)) {}
    nowNanos = end;
  }

  /** Fails unless every timer stops. */
  void runUntilQuiet() {
    long end = nowNanos + Duration.ofHours(1).toNanos();
    while (step(end)) {}
    assertThat(nodes)
        .allMatch(node -> node.replicator.deadlineNanos() == Replicator.NEVER, "quiet");
  }

  private boolean step(long endNanos) {
    long next = Long.MAX_VALUE;
    for (Node node : nodes) {
      while (node.replicator.work()) {}
      next = Math.min(next, node.replicator.deadlineNanos());
    }
    boolean isTask = !tasks.isEmpty() && tasks.element().atNanos() <= next;
    if (isTask) next = tasks.element().atNanos();
    if (next > endNanos) return false;
    nowNanos = Math.max(nowNanos, next);
    if (isTask) tasks.remove().action().run();
    return true;
  }

  private void after(long nanos, Runnable action) {
    tasks.add(new Task(nowNanos + nanos, sequence++, action));
  }

  final class Node {
    final MemoryBlockStore disk;
    final EventLog log;
    final LogWriter writer;
    final Replicator replicator;
    final Transport.Listener listener;
    Duration syncTime = Duration.ofMillis(1);

    private Node(MemoryBlockStore disk) {
      this.disk = disk;
      log = EventLog.open(disk, random, 64 << 10);
      var ground =
          Ground.of(
              log,
              TestNetwork.this,
              commit -> after(syncTime.toNanos(), commit),
              new Problems(TestNetwork.this, problems::add),
              (delay, task) -> after(delay.toNanos(), task),
              random);
      writer = ground.writer();
      var membership = new Membership(ground, Enrolment.ALONE.joiningSwarm());
      membership.start();
      replicator = new Replicator(membership, new Joining(false, null, List.of(), true), () -> {});
      listener = replicator;
    }

    /** One batch with payloads that do not compress. */
    void publish(int events, int payloadBytes) {
      var unused = writer.publish(Batches.random(random, events, payloadBytes));
    }

    List<StoredEvent> events() {
      return Batches.allOf(log);
    }
  }

  /** One end of a link, which counts what it sends. */
  final class End implements Transport.Link {
    private final Node node;
    End far;
    String dialled;
    boolean up = true;
    long sentBytes;
    UnaryOperator<byte[]> onTheWay = message -> message;

    private End(Node node) {
      this.node = node;
    }

    @Override
    public String peer() {
      return "node " + nodes.indexOf(far.node);
    }

    @Override
    public String address() {
      return peer();
    }

    @Override
    public String dialled() {
      return dialled;
    }

    @Override
    public boolean hasRoom() {
      return true;
    }

    @Override
    public void send(byte[] message) {
      assertThat(message.length).isLessThanOrEqualTo(Transport.MAX_MESSAGE_BYTES);
      sentBytes += message.length;
      if (random.nextDouble() < loss) {
        dropped++;
        return;
      }
      byte[] arriving = onTheWay.apply(message);
      do {
        after(
            maxDelayMillis == 1 ? 1_000_000 : random.nextLong(maxDelayMillis * 1_000_000L),
            () -> {
              if (far.up) far.node.listener.onMessage(far, arriving);
            });
      } while (random.nextDouble() < repeats);
    }

    @Override
    public void close() {
      after(0, this::goDown);
      after(0, far::goDown);
    }

    private void goDown() {
      if (up) node.listener.onDown(this);
      up = false;
    }
  }
}
