package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.discovery.Discovery;
import dev.tidepool.runtime.horizon.Membership;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.replication.Replicator;
import dev.tidepool.runtime.replication.SwarmView;
import dev.tidepool.runtime.security.SwarmKey;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** Replicates a log over Aeron, on one thread that also runs the driver. */
public final class AeronSwarm implements AutoCloseable {
  /** After data has moved, more usually follows sooner than a sleeping thread could wake. */
  private static final long SPIN_NANOS = TimeUnit.MICROSECONDS.toNanos(50);

  /** A datagram or a commit ends any nap at once. Heartbeats are due every 100 ms. */
  private static final long QUIET_NAP_MILLIS = 50;

  private static final long FAILURE_PAUSE_MILLIS = 200;

  private final Clock clock;
  private final SwarmSocket socket;
  private final Problems problems;
  private final Lookups lookups = new Lookups();
  private final Replicator replicator;
  private final AeronTransport transport;
  private final @Nullable Discovery discovery;
  private final Thread thread = new Thread(this::run, "tidepool-swarm");
  private volatile boolean closed;

  /**
   * Binds the port, and leaves all else to the thread.
   *
   * @param folder for Aeron's files, inside a data folder that this process has locked
   * @throws UncheckedIOException if the address cannot be bound
   */
  public static AeronSwarm start(Path folder, SwarmSettings settings, Membership membership) {
    return new AeronSwarm(folder, settings, membership);
  }

  private AeronSwarm(Path folder, SwarmSettings settings, Membership membership) {
    clock = membership.ground().clock();
    problems = membership.ground().problems();
    socket = SwarmSocket.bind(settings.listen());
    replicator = new Replicator(membership, settings.joiningAt(socket.address()), socket::wake);
    Supplier<SwarmKey> key = settings.currentKey(clock, problems);
    transport =
        new AeronTransport(
            Machine.real(folder, clock, lookups), socket, key, replicator, replicator, problems);
    var self =
        new Discovery.Self(
            membership.ground().log()::nodeId,
            key,
            socket.address().resolve(),
            address -> HostPort.of(address).toString());
    discovery =
        settings.usesMdnsAt(socket.address()) ? Discovery.start(self, replicator, problems) : null;
    thread.setDaemon(true);
    thread.start();
  }

  /** Where the socket is bound, with the port that the system chose for port 0. */
  public HostPort address() {
    return socket.address();
  }

  public SwarmView view() {
    return replicator;
  }

  private void run() {
    long busyAtNanos = clock.monotonicNanos();
    try (transport) {
      while (!closed) {
        try {
          boolean busy = transport.deliver();
          busy |= replicator.work();
          if (busy) busyAtNanos = clock.monotonicNanos();
          if (!transport.move() && !busy) rest(clock.monotonicNanos() - busyAtNanos);
        } catch (RuntimeException | OutOfMemoryError | InternalError e) {
          // The last is how the JVM reports a mapped file that its disk has no room for.
          problems.accept("The swarm's links start afresh, because of " + e);
          transport.close();
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(FAILURE_PAUSE_MILLIS));
        }
      }
    }
  }

  /** Naps start short, for the sake of Aeron's timers for lost datagrams. */
  private void rest(long quietNanos) {
    if (quietNanos < SPIN_NANOS) Thread.onSpinWait();
    else
      socket.await(Math.min(1 + TimeUnit.NANOSECONDS.toMillis(quietNanos) / 4, QUIET_NAP_MILLIS));
  }

  @Override
  public void close() {
    closed = true;
    socket.wake();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    CloseHelper.closeAll(discovery, lookups, socket);
  }
}
