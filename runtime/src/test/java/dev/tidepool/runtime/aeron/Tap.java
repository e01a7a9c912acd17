package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.security.Damage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;

/** Stands between one dialler and one listener as a NAT would. It records, and does harm. */
final class Tap implements AutoCloseable {
  /** What is left of the smallest path MTU, 1,280, after the headers of IPv6 and UDP. */
  static final int MAX_DATAGRAM_BYTES = 1_232;

  private record Delayed(long dueNanos, boolean outward, ByteBuffer datagram) {}

  final ByteArrayOutputStream recording = new ByteArrayOutputStream();
  final AtomicInteger dropped = new AtomicInteger();
  final AtomicInteger damaged = new AtomicInteger();
  volatile double loss;
  volatile double damage;
  volatile boolean cutOutward;
  volatile Duration delay = Duration.ZERO;
  volatile int longestDatagram;

  private final Clock clock;
  private final SocketAddress listener;
  private final Random random = new Random(1);
  private final Queue<Delayed> underWay = new ArrayDeque<>();
  private final ByteBuffer buffer = ByteBuffer.allocate(2048);
  private final DatagramChannel inner = open();
  private DatagramChannel outer = open();
  private SocketAddress dialler;
  private Thread thread;

  /** Passes datagrams on whenever {@link #pump} is called. */
  Tap(HostPort listener, Clock clock) {
    this.listener = listener.resolve();
    this.clock = clock;
  }

  /** Passes datagrams on by itself. */
  static Tap running(HostPort listener) {
    var tap = new Tap(listener, Clock.SYSTEM);
    tap.thread =
        new Thread(
            () -> {
              while (tap.pump()) LockSupport.parkNanos(500_000);
            });
    tap.thread.start();
    return tap;
  }

  HostPort address() {
    return new HostPort("127.0.0.1", inner.socket().getLocalPort());
  }

  /** As the listener sees the dialler. */
  HostPort outerAddress() {
    return new HostPort("127.0.0.1", outer.socket().getLocalPort());
  }

  synchronized void changeOuterAddress() {
    DatagramChannel old = outer;
    outer = open();
    CloseHelper.close(old);
  }

  /** False once it is closed. */
  synchronized boolean pump() {
    if (!inner.isOpen()) return false;
    try {
      for (SocketAddress from; (from = inner.receive(buffer.clear())) != null; ) {
        dialler = from;
        take(true);
      }
      while (outer.receive(buffer.clear()) != null) take(false);
      while (!underWay.isEmpty() && underWay.element().dueNanos() <= clock.monotonicNanos()) {
        Delayed next = underWay.remove();
        if (next.outward()) outer.send(next.datagram(), listener);
        else inner.send(next.datagram(), dialler);
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void take(boolean outward) {
    byte[] datagram = Arrays.copyOf(buffer.array(), buffer.position());
    recording.writeBytes(datagram);
    longestDatagram = Math.max(longestDatagram, datagram.length);
    if (random.nextDouble() < loss
        || datagram.length > MAX_DATAGRAM_BYTES
        || (outward && cutOutward)) {
      dropped.incrementAndGet();
      return;
    }
    for (byte[] arriving : random.nextDouble() < damage ? harm(datagram) : List.of(datagram)) {
      underWay.add(
          new Delayed(
              clock.monotonicNanos() + delay.toNanos(), outward, ByteBuffer.wrap(arriving)));
    }
  }

  private List<byte[]> harm(byte[] datagram) {
    damaged.incrementAndGet();
    return random.nextInt(3) == 0
        ? List.of(datagram, datagram)
        : List.of(Damage.to(datagram, random));
  }

  private static DatagramChannel open() {
    try {
      DatagramChannel channel =
          DatagramChannel.open().bind(HostPort.toListenOn("127.0.0.1:0").resolve());
      channel.configureBlocking(false);
      return channel;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws InterruptedException {
    synchronized (this) {
      CloseHelper.closeAll(inner, outer);
    }
    if (thread != null) thread.join();
  }
}
