package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.replication.Transport;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Keeps links to the peers of a directory and to whoever calls. One thread at a time may use it.
 */
final class AeronTransport implements AutoCloseable {
  private final Path folder;
  private final SwarmSocket socket;
  private final boolean answersCalls;
  private final Transport.Directory directory;
  private final Clock clock;
  private final Dialler.Lookup lookup;
  private final Transport.Listener listener;
  private final Consumer<String> problems;
  private @Nullable Running running;

  /** All that is thrown away when the driver times out. */
  private record Running(Driver driver, Sessions sessions, Diallers diallers) {}

  AeronTransport(
      Path folder,
      SwarmSocket socket,
      boolean answersCalls,
      Transport.Directory directory,
      Clock clock,
      Dialler.Lookup lookup,
      Transport.Listener listener,
      Consumer<String> problems) {
    this.folder = folder;
    this.socket = socket;
    this.answersCalls = answersCalls;
    this.directory = directory;
    this.clock = clock;
    this.lookup = lookup;
    this.listener = listener;
    this.problems = problems;
  }

  /** Sends and receives datagrams, and tells whether there were any. */
  boolean move() {
    return running != null && running.driver().work();
  }

  /** Tells the listener what has happened, and whether that included data. */
  boolean deliver() {
    if (running != null && running.driver().hasTimedOut()) close();
    if (running == null) running = start();
    long nowNanos = clock.monotonicNanos();
    int fragments = running.sessions().poll(nowNanos);
    running.diallers().poll(running.sessions(), nowNanos);
    return fragments > 0;
  }

  private Running start() {
    var driver = new Driver(folder, socket, clock, problems);
    try {
      return new Running(
          driver,
          new Sessions(driver, answersCalls, listener, problems),
          new Diallers(directory, lookup, problems));
    } catch (RuntimeException e) {
      driver.close();
      throw e;
    }
  }

  @Override
  public void close() {
    Running ending = running;
    running = null;
    if (ending != null) CloseHelper.closeAll(ending.sessions()::endAll, ending.driver());
  }
}
