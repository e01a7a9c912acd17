package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.security.Tunnel;
import io.aeron.Aeron;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.agrona.ErrorHandler;
import org.agrona.IoUtil;
import org.agrona.concurrent.AgentInvoker;
import org.agrona.concurrent.EpochClock;
import org.agrona.concurrent.NoOpLock;

/** An embedded Aeron driver and its client, set up for small devices. They have no thread. */
final class Driver implements AutoCloseable {
  /** A link maps three terms in each direction, and a message holds an eighth of one. */
  static final int TERM_BYTES = 256 << 10;

  /**
   * With the headers of the tunnel, UDP and IPv6, it fits the 1,280 bytes that every path carries.
   */
  static final int MTU = 1184;

  /** What its own files take, rounded up. */
  static final int FILE_BYTES = 12 << 20;

  /** The driver moves one datagram each way per cycle. */
  private static final int MAX_CYCLES = 32;

  /** Aeron gives up 10 s after its client's last sign of life, which may be half a second old. */
  private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(9);

  private final Clock clock;
  private final Consumer<String> problems;
  private final MediaDriver driver;
  private final AgentInvoker cycle;
  private final Aeron client;
  private long workedAtNanos;
  private boolean paused;

  Driver(Path folder, TunnelEndpoints endpoints, Clock clock, Consumer<String> problems) {
    this.clock = clock;
    this.problems = problems;
    workedAtNanos = clock.monotonicNanos();
    // Aeron's own handler would exit the JVM.
    ErrorHandler errors = this::report;
    // Aeron times its client out by this clock, so it must not follow steps of the wall clock.
    long startMillis = clock.wallMicros() / 1000;
    long startNanos = clock.monotonicNanos();
    EpochClock steady = () -> startMillis + (clock.monotonicNanos() - startNanos) / 1_000_000;
    driver =
        MediaDriver.launch(
            endpoints
                .installIn(settings())
                .aeronDirectoryName(folder.toString())
                .errorHandler(errors)
                .epochClock(steady)
                .nanoClock(clock::monotonicNanos));
    cycle = driver.sharedAgentInvoker();
    try {
      client =
          Aeron.connect(
              new Aeron.Context()
                  .aeronDirectoryName(folder.toString())
                  .useConductorAgentInvoker(true)
                  .driverAgentInvoker(cycle)
                  .clientLock(NoOpLock.INSTANCE)
                  .errorHandler(errors)
                  .epochClock(steady)
                  .nanoClock(clock::monotonicNanos));
    } catch (RuntimeException e) {
      driver.close();
      throw e;
    }
  }

  /** Removes what a killed process left. The caller holds the lock on the data folder around it. */
  static void clear(Path folder) {
    IoUtil.delete(folder.toFile(), false);
  }

  /** A pause has Aeron fail in several ways at once, none of which says more than the pause. */
  private void report(Throwable error) {
    if (!wasPaused(clock.monotonicNanos())) problems.accept("Aeron reports: " + error);
  }

  private boolean wasPaused(long nowNanos) {
    if (!paused && nowNanos - workedAtNanos > PAUSE_NANOS) {
      paused = true;
      problems.accept("This process was paused for over 9 s, so its links start afresh.");
    }
    return paused;
  }

  private static MediaDriver.Context settings() {
    return new MediaDriver.Context()
        .threadingMode(ThreadingMode.INVOKER)
        // Names are looked up before they get here.
        .asyncTaskExecutorThreads(0)
        .reResolutionCheckIntervalNs(0)
        .dirDeleteOnShutdown(true)
        // A sparse file on a full disk would fault in the middle of a write.
        .termBufferSparseFile(false)
        .lowStorageWarningThreshold(0)
        .publicationTermBufferLength(TERM_BYTES)
        .mtuLength(MTU)
        .congestControlSupplier(FlooredWindow.SUPPLIER)
        .imageLivenessTimeoutNs(Tunnel.SILENCE_NANOS)
        .publicationConnectionTimeoutNs(Tunnel.SILENCE_NANOS)
        .publicationLingerTimeoutNs(TimeUnit.MILLISECONDS.toNanos(500))
        .timerIntervalNs(TimeUnit.MILLISECONDS.toNanos(100));
  }

  Aeron client() {
    return client;
  }

  /** Moves datagrams, and tells whether there was anything to do. */
  boolean work() {
    long nowNanos = clock.monotonicNanos();
    if (wasPaused(nowNanos)) return true;
    workedAtNanos = nowNanos;
    int cycles = 0;
    while (cycles < MAX_CYCLES && cycle.invoke() > 0) cycles++;
    return client.conductorAgentInvoker().invoke() + cycles > 0;
  }

  /** Aeron gives up for good after a long pause, such as a laptop's sleep. */
  boolean hasTimedOut() {
    return wasPaused(clock.monotonicNanos())
        || client.isClosed()
        || client.conductorAgentInvoker().isClosed();
  }

  @Override
  public void close() {
    CloseHelper.closeAll(client, driver);
  }
}
