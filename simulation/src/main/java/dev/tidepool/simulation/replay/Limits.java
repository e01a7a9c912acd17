package dev.tidepool.simulation.replay;

import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** Refuses a log at once, rather than after minutes of work. */
final class Limits {
  private static final int MAX_DEVICES = 1_000;
  private static final int MAX_YEARS = 200;

  /** Each node holds every step, so time and memory follow steps × devices. */
  private static final long MAX_COPIES = 5_000_000;

  /** About what one node's copy of a step takes, or its twin of a case. */
  private static final long HEAP_BYTES_EACH = 1_000;

  private Limits() {}

  /** The steps must be sorted by time. */
  static void check(List<RecordedStep> steps, int devices, long heapBytes) {
    if (steps.isEmpty()) {
      throw new IllegalArgumentException(
          "There is nothing to replay: the log has no rows of data.");
    }
    checkSpan(steps.get(0).time(), steps.get(steps.size() - 1).time());
    checkSize(steps.size(), devices);
    long cases = steps.stream().map(RecordedStep::caseId).distinct().count();
    long neededBytes = (steps.size() + cases) * devices * HEAP_BYTES_EACH;
    if (neededBytes > heapBytes) {
      throw new IllegalArgumentException(
          "This replay needs about %s MB of memory, and Java may use %s MB. Run it with JAVA_OPTS=-Xmx%sg, or replay fewer rows."
              .formatted(
                  number(neededBytes >> 20), number(heapBytes >> 20), (neededBytes >> 30) + 2));
    }
  }

  private static void checkSpan(Instant first, Instant last) {
    if (Duration.between(first, last).toDays() > MAX_YEARS * 365.25) {
      throw new IllegalArgumentException(
          "The log runs from %s to %s, and a replay takes up to %s years. If one of these stands for \"no date\", remove its rows."
              .formatted(first, last, MAX_YEARS));
    }
  }

  private static void checkSize(long steps, long devices) {
    if (devices > MAX_DEVICES) {
      throw new IllegalArgumentException(
          "The log names %s devices, and a replay takes up to %s. Check which column names the device."
              .formatted(number(devices), number(MAX_DEVICES)));
    }
    if (steps * devices > MAX_COPIES) {
      throw new IllegalArgumentException(
          "Every node holds every row, and rows times devices may be up to %s. With %s devices, replay at most %s of the %s rows."
              .formatted(
                  number(MAX_COPIES),
                  number(devices),
                  number(MAX_COPIES / devices),
                  number(steps)));
    }
  }

  private static String number(long value) {
    return NumberFormat.getIntegerInstance(Locale.US).format(value);
  }
}
