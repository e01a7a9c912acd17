package dev.tidepool.runtime.host;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is wrong with a node, in sentences for its operator. Any thread may report. */
public final class Problems implements Consumer<String> {
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

  /** Strangers can cause any number of different incidents. */
  private static final int MAX_INCIDENTS = 100;

  private static final long SHOWN_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long LOG_PERIOD_NANOS = TimeUnit.HOURS.toNanos(1);

  private final Clock clock;
  private final Consumer<String> output;
  private final Map<String, Long> incidents = new LinkedHashMap<>();
  private final Set<String> logged = new HashSet<>();
  private final Map<String, String> conditions = new TreeMap<>();
  private long forgetLoggedAtNanos = Long.MIN_VALUE;
  private volatile Runnable onCondition = () -> {};

  public Problems(Clock clock) {
    this(clock, LOG::warn);
  }

  public Problems(Clock clock, Consumer<String> output) {
    this.clock = clock;
    this.output = output;
  }

  /**
   * Notes an incident, such as a refused message. It is shown for a minute, and logged once an hour
   * at most, since a peer that causes one goes on trying.
   */
  @Override
  public synchronized void accept(String incident) {
    long nowNanos = clock.monotonicNanos();
    incidents.remove(incident);
    incidents.put(incident, nowNanos);
    if (incidents.size() > MAX_INCIDENTS) incidents.remove(incidents.keySet().iterator().next());
    if (nowNanos >= forgetLoggedAtNanos) {
      logged.clear();
      forgetLoggedAtNanos = nowNanos + LOG_PERIOD_NANOS;
    }
    if (logged.size() < MAX_INCIDENTS && logged.add(incident)) output.accept(incident);
  }

  /**
   * Notes a lasting condition, such as a full disk, or its end. The whole swarm hears of each
   * change, so keep figures that drift out of the sentence.
   */
  public void set(String topic, @Nullable String condition) {
    synchronized (this) {
      String before =
          condition == null ? conditions.remove(topic) : conditions.put(topic, condition);
      if (Objects.equals(before, condition)) return;
      if (condition != null) output.accept(condition);
    }
    onCondition.run();
  }

  public synchronized List<String> incidents() {
    long nowNanos = clock.monotonicNanos();
    incidents.values().removeIf(atNanos -> nowNanos - atNanos > SHOWN_NANOS);
    return List.copyOf(incidents.keySet());
  }

  public synchronized List<String> conditions() {
    return List.copyOf(conditions.values());
  }

  /** Has a short task run whenever the conditions change. */
  public void onCondition(Runnable task) {
    onCondition = task;
  }
}
