package dev.tidepool.runtime.consumers;

import dev.tidepool.ConsumerStatus;
import dev.tidepool.DurableConsumer;
import dev.tidepool.runtime.twins.Habitat;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One consumer's run of failures: how long to pause, and what its operator is told. */
final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

  /** The whole swarm hears of a problem, so a hiccup is none. */
  private static final int ATTEMPTS_BEFORE_PROBLEM = 3;

  private final DurableConsumer<?> consumer;
  private final Habitat habitat;
  private volatile ConsumerStatus.@Nullable Failure failure;
  private Duration pause = Duration.ZERO;

  Retries(DurableConsumer<?> consumer, Habitat habitat) {
    this.consumer = consumer;
    this.habitat = habitat;
  }

  Optional<ConsumerStatus.Failure> failure() {
    return Optional.ofNullable(failure);
  }

  /** Returns how long to wait before the next attempt. */
  Duration failed(Throwable error) {
    ConsumerStatus.Failure before = failure;
    long attempts = before == null ? 1 : before.attempts() + 1;
    Instant since =
        before != null
            ? before.since()
            : Instant.EPOCH.plus(habitat.host().clock().wallMicros(), ChronoUnit.MICROS);
    failure = new ConsumerStatus.Failure(error.toString(), attempts, since);
    if (attempts == 1)
      LOG.warn("The consumer {} failed, and will try again.", consumer.name(), error);
    if (attempts == ATTEMPTS_BEFORE_PROBLEM) {
      // Not the error's message, which may hold an address with its password.
      report(
          "The consumer %s keeps failing with %s, and delivers nothing meanwhile. Its status and this node's log have the cause."
              .formatted(consumer.name(), error.getClass().getName()));
    }
    pause =
        before == null
            ? consumer.firstPause()
            : Collections.min(List.of(pause.multipliedBy(2), consumer.longestPause()));
    return pause;
  }

  void over() {
    if (failure == null) return;
    failure = null;
    report(null);
  }

  private void report(@Nullable String problem) {
    habitat.problems().set("consumer " + consumer.name(), problem);
  }
}
