package dev.tidepool.node.cli;

import java.io.PrintWriter;
import java.util.Locale;

/** A line on standard error that shows how far long work has come. Only a terminal gets it. */
public final class Progress implements AutoCloseable {
  private static final String CLEAR_LINE = "\r\033[K";
  private static final long REDRAW_NANOS = 100_000_000;

  private final PrintWriter err;
  private final boolean onTerminal;
  private long drawnAt = System.nanoTime() - REDRAW_NANOS;

  Progress(PrintWriter err, boolean onTerminal) {
    this.err = err;
    this.onTerminal = onTerminal;
  }

  /** Java cannot tell whether standard error is a terminal, so the launcher says. */
  public static Progress on(PrintWriter err) {
    return new Progress(err, Boolean.getBoolean("tidepool.terminal"));
  }

  /** Cheap enough to call for every item. */
  public void show(String work, long done, long total) {
    if (isDue()) err.format(Locale.ROOT, "%s%s: %,d of %,d", CLEAR_LINE, work, done, total).flush();
  }

  /** For work whose size is not known. */
  public void show(String work, long done) {
    if (isDue()) err.format(Locale.ROOT, "%s%s: %,d", CLEAR_LINE, work, done).flush();
  }

  /** Makes way for another line. */
  public void clear() {
    if (onTerminal) err.append(CLEAR_LINE).flush();
  }

  @Override
  public void close() {
    clear();
  }

  private boolean isDue() {
    if (!onTerminal || System.nanoTime() - drawnAt < REDRAW_NANOS) return false;
    drawnAt = System.nanoTime();
    return true;
  }
}
