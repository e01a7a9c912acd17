package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.replication.Transport;
import dev.tidepool.runtime.security.Surroundings;
import dev.tidepool.runtime.security.SwarmKey;
import dev.tidepool.runtime.security.Tunnels;
import java.security.SecureRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Keeps links to the peers of a directory, and to whoever calls. A link is reported only once its
 * other end has proved the swarm key. One thread at a time may use it.
 */
final class AeronTransport implements AutoCloseable {
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Machine machine;
  private final SwarmSocket socket;
  private final Transport.Directory directory;
  private final Transport.Listener listener;
  private final Consumer<String> problems;
  private final Surroundings world;
  private final DiskSpace disk;
  private @Nullable Running running;
  private long startAtNanos = Long.MIN_VALUE;

  /** All that is thrown away when the driver times out. */
  private record Running(Tunnels tunnels, Driver driver, Sessions sessions, Diallers diallers) {}

  AeronTransport(
      Machine machine,
      SwarmSocket socket,
      Supplier<SwarmKey> key,
      Transport.Directory directory,
      Transport.Listener listener,
      Consumer<String> problems) {
    this.machine = machine;
    this.socket = socket;
    this.directory = directory;
    this.listener = listener;
    this.problems = problems;
    world = new Surroundings(machine.clock(), new SecureRandom(), key, socket, problems);
    disk = new DiskSpace(machine.usableBytes(), problems);
  }

  /** Sends and receives datagrams, and tells whether there were any. */
  boolean move() {
    // A datagram that nobody reads would keep the thread from sleeping.
    return running == null ? socket.receive() != null : running.driver().work();
  }

  /** Tells the listener what has happened, and whether that included data. */
  boolean deliver() {
    if (running != null && running.driver().hasTimedOut()) close();
    if (running == null) running = start();
    if (running == null) return false;
    long nowNanos = machine.clock().monotonicNanos();
    running.tunnels().poll(nowNanos);
    running.diallers().poll(running.tunnels(), running.sessions(), nowNanos);
    return running.sessions().poll(nowNanos) > 0;
  }

  private @Nullable Running start() {
    long nowNanos = machine.clock().monotonicNanos();
    if (nowNanos < startAtNanos) return null;
    startAtNanos = nowNanos + RETRY_NANOS;
    Driver.clear(machine.folder());
    if (!disk.holdsADriver()) return null;
    var tunnels = new Tunnels(world, socket.isListening(), disk::holdsALink);
    var driver =
        new Driver(
            machine.folder(), new TunnelEndpoints(socket, tunnels), machine.clock(), problems);
    try {
      return new Running(
          tunnels,
          driver,
          new Sessions(driver.client(), tunnels, disk, listener, problems),
          new Diallers(directory, machine.lookup(), problems));
    } catch (RuntimeException e) {
      driver.close();
      throw e;
    }
  }

  @Override
  public void close() {
    Running ending = running;
    running = null;
    if (ending != null)
      CloseHelper.closeAll(ending.sessions()::endAll, ending.tunnels(), ending.driver());
  }
}
