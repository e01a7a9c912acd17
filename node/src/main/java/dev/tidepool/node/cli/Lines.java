package dev.tidepool.node.cli;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The lines of a stream of JSON Lines, one in memory at a time. Blank lines are passed over. */
public final class Lines {
  /** Holds the largest event, even if every character of it is escaped. */
  public static final int MAX_EVENT_BYTES = 8 << 20;

  private final InputStream in;
  private final int maxBytes;
  private byte[] buffer = new byte[1 << 16];
  private int start;
  private int end;
  private long number;
  private boolean cutOff;

  /** A line is longer than its reader allows. */
  public static final class TooLongException extends IOException {
    private static final long serialVersionUID = 1;

    TooLongException(long line, int maxBytes) {
      super(
          "Line %d is longer than %d MiB. JSON Lines has one value on each line."
              .formatted(line, maxBytes >> 20));
    }
  }

  public Lines(InputStream in, int maxBytes) {
    this.in = in;
    this.maxBytes = maxBytes;
  }

  /** The next line, without its ending; null at the end. */
  public byte @Nullable [] next() throws IOException {
    for (int length = nextLength(); length >= 0; length = nextLength()) {
      int from = start;
      int to = start + length;
      cutOff = to == end;
      start = Math.min(end, to + 1);
      number++;
      while (to > from && isBlank(buffer[to - 1])) to--;
      if (to > from) return Arrays.copyOfRange(buffer, from, to);
    }
    return null;
  }

  /** The number of the line last given, from 1. */
  public long number() {
    return number;
  }

  /** Whether the stream ended within the line last given. */
  public boolean wasCutOff() {
    return cutOff;
  }

  /** Whether {@link #next} would have to wait for the writer. */
  public boolean wouldWait() throws IOException {
    do {
      boolean text = false;
      for (int i = start; i < end; i++) {
        if (text && buffer[i] == '\n') return false;
        text |= !isBlank(buffer[i]);
      }
      if (end - start > maxBytes) return false;
    } while (in.available() > 0 && fill());
    return true;
  }

  private int nextLength() throws IOException {
    int length = 0;
    do {
      while (start + length < end && buffer[start + length] != '\n') length++;
      if (length > maxBytes) throw new TooLongException(number + 1, maxBytes);
      if (start + length < end) return length;
    } while (fill());
    return length > 0 ? length : -1;
  }

  private boolean fill() throws IOException {
    if (start > 0) System.arraycopy(buffer, start, buffer, 0, end - start);
    end -= start;
    start = 0;
    if (end == buffer.length) buffer = Arrays.copyOf(buffer, 2 * end);
    int read = in.read(buffer, end, buffer.length - end);
    if (read > 0) end += read;
    return read > 0;
  }

  private static boolean isBlank(byte b) {
    return b == ' ' || b == '\t' || b == '\r' || b == '\n';
  }
}
