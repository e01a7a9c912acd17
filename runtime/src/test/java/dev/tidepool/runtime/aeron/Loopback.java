package dev.tidepool.runtime.aeron;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.replication.Transport;
import dev.tidepool.runtime.security.SwarmKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agrona.CloseHelper;

/** Real drivers and sockets, driven by the test's thread on a clock that only the test advances. */
final class Loopback implements Clock, AutoCloseable {
  private static final Duration STEP = Duration.ofMillis(5);

  final SwarmKey key = SwarmKey.generate();

  /** Stands in for DNS. A name that is not here is unknown. */
  final Map<String, CompletableFuture<InetSocketAddress>> names = new HashMap<>();

  long wallOffsetMicros;

  private final Path folder;
  private final List<Station> stations = new ArrayList<>();
  private final List<Tap> taps = new ArrayList<>();
  private long nowNanos = 1;
  private int started;

  Loopback(Path folder) {
    this.folder = folder;
  }

  @Override
  public long wallMicros() {
    return 1_800_000_000_000_000L + wallOffsetMicros + nowNanos / 1000;
  }

  @Override
  public long monotonicNanos() {
    return nowNanos;
  }

  Station start(Object... peers) {
    Station station = startAt(HostPort.toListenOn("127.0.0.1:0"));
    station.dial(peers);
    return station;
  }

  Station startAt(HostPort address) {
    var station = new Station(address);
    stations.add(station);
    return station;
  }

  Tap tapTo(Station listener) {
    var tap = new Tap(listener.address(), this);
    taps.add(tap);
    return tap;
  }

  void runFor(Duration time) {
    for (long end = nowNanos + time.toNanos(); nowNanos < end; ) step();
  }

  /** Returns how long it took. */
  Duration runUntil(BooleanSupplier condition) {
    long start = nowNanos;
    while (!condition.getAsBoolean()) {
      assertThat(Duration.ofNanos(nowNanos - start))
          .as("waiting")
          .isLessThan(Duration.ofMinutes(2));
      step();
    }
    return Duration.ofNanos(nowNanos - start);
  }

  /** Until each has had a new message from the other, which takes a link that works. */
  Duration runUntilTalking(Station a, Station b) {
    int heardByA = a.received.size();
    int heardByB = b.received.size();
    return runUntil(
        () -> {
          for (Station each : List.of(a, b)) each.links.forEach(link -> link.send(new byte[1]));
          return a.received.size() > heardByA && b.received.size() > heardByB;
        });
  }

  private void step() {
    nowNanos += STEP.toNanos();
    for (Station station : stations) {
      if (!station.paused) station.work();
    }
    taps.forEach(Tap::pump);
  }

  private CompletableFuture<InetSocketAddress> lookUp(HostPort peer) {
    if (peer.isNumeric()) return CompletableFuture.completedFuture(peer.resolve());
    return names.getOrDefault(
        peer.host(),
        CompletableFuture.completedFuture(
            InetSocketAddress.createUnresolved(peer.host(), peer.port())));
  }

  @Override
  public void close() {
    CloseHelper.closeAll(List.copyOf(stations));
    CloseHelper.closeAll(taps);
  }

  /** A transport, with a directory that the test sets and a listener that records. */
  final class Station implements Transport.Directory, Transport.Listener, AutoCloseable {
    final List<Transport.Link> links = new ArrayList<>();
    final List<ByteBuffer> received = new ArrayList<>();
    final Queue<byte[]> toSend = new ArrayDeque<>();
    final Problems problems = new Problems(Loopback.this, line -> {});
    SwarmKey key = Loopback.this.key;
    boolean peersAreNamed = true;
    boolean paused;
    long usableBytes = Long.MAX_VALUE;
    int linksEver;
    Runnable onWork = () -> {};

    private final Path files = folder.resolve("aeron-" + started++);
    private final SwarmSocket socket;
    private final AeronTransport transport;
    private Set<String> peers = Set.of();

    private Station(HostPort address) {
      socket = SwarmSocket.bind(address);
      var machine = new Machine(files, () -> usableBytes, Loopback.this, Loopback.this::lookUp);
      transport = new AeronTransport(machine, socket, () -> key, this, this, problems);
    }

    HostPort address() {
      return socket.address();
    }

    void dial(Object... addresses) {
      peers = Stream.of(addresses).map(Object::toString).collect(Collectors.toSet());
    }

    /** How many files its links have on disk. */
    long linkFiles() {
      try (Stream<Path> all = Files.walk(files)) {
        return all.filter(file -> file.toString().endsWith(".logbuffer")).count();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** As a process that is killed, it says no goodbye. */
    void kill() {
      socket.close();
      close();
    }

    private void work() {
      transport.deliver();
      onWork.run();
      while (!toSend.isEmpty() && !links.isEmpty() && links.get(0).hasRoom()) {
        links.get(0).send(toSend.remove());
      }
      for (int turns = 0; transport.move(); turns++)
        assertThat(turns).as("spinning").isLessThan(10_000);
    }

    @Override
    public Set<String> addressesToDial() {
      return peers;
    }

    @Override
    public boolean isNamed(String address) {
      return peersAreNamed;
    }

    @Override
    public void discovered(String nodeId, String address) {
      throw new AssertionError("A transport discovers nobody.");
    }

    @Override
    public void onUp(Transport.Link link) {
      links.add(link);
      linksEver++;
    }

    @Override
    public void onMessage(Transport.Link link, byte[] message) {
      received.add(ByteBuffer.wrap(message));
    }

    @Override
    public void onDown(Transport.Link link) {
      assertThat(links.remove(link)).isTrue();
    }

    @Override
    public void close() {
      stations.remove(this);
      CloseHelper.closeAll(transport, socket);
    }
  }
}
