package dev.tidepool.runtime.aeron;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidepool.Pond;
import dev.tidepool.runtime.horizon.Enrolment;
import dev.tidepool.runtime.horizon.Ground;
import dev.tidepool.runtime.horizon.Membership;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.log.Draft;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.replication.Batches;
import dev.tidepool.runtime.security.SwarmKey;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real drivers, on loopback. */
class AeronSwarmTest {
  private static final HostPort ANY_PORT = HostPort.toListenOn("127.0.0.1:0");

  private final SwarmKey key = SwarmKey.generate();
  private final Random random = new Random(1);
  private final List<AutoCloseable> opened = new ArrayList<>();
  @TempDir Path folder;

  private final class Member implements Clock, AutoCloseable {
    final EventLog log;
    final LogWriter writer;
    final AeronSwarm swarm;
    final List<String> problems = new CopyOnWriteArrayList<>();
    final AtomicLong pausedNanos = new AtomicLong();

    Member(MemoryBlockStore disk, SwarmKey key, HostPort listen, HostPort... peers) {
      log = EventLog.open(disk, random);
      var ground =
          Ground.of(
              log,
              this,
              Runnable::run,
              new Problems(this, problems::add),
              (delay, task) ->
                  CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS)
                      .execute(task),
              random);
      writer = ground.writer();
      var membership = new Membership(ground, Enrolment.ALONE.joiningSwarm());
      membership.start();
      swarm =
          AeronSwarm.start(
              folder.resolve("aeron-" + opened.size()),
              new SwarmSettings(key, null, listen, List.of(peers), true),
              membership);
      opened.add(this);
    }

    void publish(int events, int payloadBytes) {
      writer.publish(Batches.random(random, events, payloadBytes)).join();
    }

    void awaitEvents(long count) {
      await()
          .pollInterval(Duration.ofMillis(10))
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () -> assertThat(log.end()).as("events; problems: %s", problems).isEqualTo(count));
    }

    @Override
    public long wallMicros() {
      return SYSTEM.wallMicros();
    }

    @Override
    public long monotonicNanos() {
      return SYSTEM.monotonicNanos() + pausedNanos.get();
    }

    @Override
    public void close() {
      swarm.close();
    }
  }

  @AfterEach
  void closeAll() {
    CloseHelper.closeAll(opened);
  }

  @Test
  void eventsCatchUpAndFlowLiveBothWaysThroughARelay() {
    Member relay = listener();
    relay.publish(5_000, 100);
    Member a = dialler(relay.swarm.address());
    Member c = dialler(relay.swarm.address());
    a.awaitEvents(5_000);
    c.awaitEvents(5_000);

    a.publish(1, 10);
    c.awaitEvents(5_001);
    c.publish(1, 10);
    a.awaitEvents(5_002);
    assertThat(Batches.allOf(a.log)).isEqualTo(Batches.allOf(c.log));
    assertThat(List.of(a, relay, c)).allSatisfy(member -> assertThat(member.problems).isEmpty());
  }

  @Test
  void theLargestEventAndTheLargestBatchesReplicate() {
    Member author = listener();
    Member reader = dialler(author.swarm.address());
    var commitEnds = new CopyOnWriteArrayList<Long>();
    reader.writer.onCommit((position, events) -> commitEnds.add(position + events.size()));
    author.publish(Pond.MAX_BATCH_BYTES / Pond.MAX_EVENT_BYTES, Pond.MAX_EVENT_BYTES);
    author.publish(Pond.MAX_BATCH_EVENTS, Pond.MAX_BATCH_BYTES / Pond.MAX_BATCH_EVENTS);
    reader.awaitEvents(author.log.end());
    assertThat(Batches.allOf(reader.log).equals(Batches.allOf(author.log))).isTrue();
    assertThat(commitEnds).isSubsetOf(16L, 100_016L);
  }

  @Test
  void eitherSideMayRestart() {
    var listenerDisk = new MemoryBlockStore();
    var diallerDisk = new MemoryBlockStore();
    var listener = new Member(listenerDisk, key, ANY_PORT);
    HostPort address = listener.swarm.address();
    var dialler = new Member(diallerDisk, key, null, address);
    dialler.publish(1, 10);
    listener.awaitEvents(1);

    listener.close();
    dialler.publish(1, 10);
    listener = new Member(listenerDisk, key, address);
    listener.awaitEvents(2);

    dialler.close();
    listener.publish(1, 10);
    new Member(diallerDisk, key, null, address).awaitEvents(3);
  }

  @Test
  void aDriverThatAPauseTimedOutIsRebuilt() {
    Member listener = listener();
    Member dialler = dialler(listener.swarm.address());
    dialler.publish(1, 10);
    listener.awaitEvents(1);

    listener.pausedNanos.addAndGet(Duration.ofSeconds(30).toNanos());
    dialler.pausedNanos.addAndGet(Duration.ofSeconds(30).toNanos());
    await().until(() -> !listener.problems.isEmpty() && !dialler.problems.isEmpty());
    listener.publish(1, 10);
    dialler.awaitEvents(2);
  }

  @Test
  void aLossyPathThroughNatCarriesEventsButNoPlainText() {
    Member listener = listener();
    var tap = Tap.running(listener.swarm.address());
    opened.add(tap);
    tap.loss = 0.2;
    Member dialler = dialler(tap.address());
    var secret = new Draft("secret-app", List.of("secret-tag"), null, "secret".getBytes(UTF_8));
    dialler.writer.publish(List.of(secret)).join();
    listener.awaitEvents(1);
    listener.publish(100, 1_000);
    dialler.awaitEvents(101);

    assertThat(tap.dropped).hasValueGreaterThan(10);
    String wire = tap.recording.toString(ISO_8859_1);
    assertThat(Stream.of("secret", dialler.log.nodeId(), listener.log.nodeId()))
        .noneMatch(wire::contains);
  }

  @Test
  void aRelayTakesOverFromALinkThatFellSilentUntilItReturns() {
    Member reader = listener();
    var tap = Tap.running(reader.swarm.address());
    opened.add(tap);
    var author = new Member(new MemoryBlockStore(), key, ANY_PORT, tap.address());
    author.publish(1, 10);
    reader.awaitEvents(1);
    var relay =
        new Member(
            new MemoryBlockStore(), key, null, author.swarm.address(), reader.swarm.address());

    tap.loss = 1;
    author.publish(1, 10);
    reader.awaitEvents(2);

    relay.close();
    reader.publish(1, 10);
    tap.loss = 0;
    author.awaitEvents(3);
  }

  @Test
  void aWrongKeyIsLoggedOnceAndMovesNothing() {
    Member listener = listener();
    listener.publish(1, 10);
    var stranger =
        new Member(new MemoryBlockStore(), SwarmKey.generate(), null, listener.swarm.address());
    stranger.publish(2, 10);
    await().until(() -> !listener.problems.isEmpty() && !stranger.problems.isEmpty());
    dialler(listener.swarm.address()).awaitEvents(1);

    assertThat(listener.problems)
        .singleElement()
        .asString()
        .contains("127.0.0.1", "another swarm key");
    assertThat(listener.log.end()).isEqualTo(1);
    assertThat(stranger.log.end()).isEqualTo(2);
  }

  @Test
  void closingLeavesNoThreadAndNoFile() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Member listener = listener();
    listener.publish(1, 10);
    dialler(listener.swarm.address()).awaitEvents(1);
    closeAll();
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> !thread.getName().startsWith("awaitility"))
        .isSubsetOf(before);
    assertThat(folder).isEmptyDirectory();
  }

  private Member listener() {
    return new Member(new MemoryBlockStore(), key, ANY_PORT);
  }

  private Member dialler(HostPort peer) {
    return new Member(new MemoryBlockStore(), key, null, peer);
  }
}
