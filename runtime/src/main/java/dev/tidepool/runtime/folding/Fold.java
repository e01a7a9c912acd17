package dev.tidepool.runtime.folding;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Fish;
import dev.tidepool.Metadata;
import dev.tidepool.TwinFailedException;
import dev.tidepool.runtime.codec.Decoder;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.StoredEvent;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies sorted events to a state, one step at a time. Nothing that a fish throws escapes it. */
final class Fold<S, E> {
  private static final Logger LOG = LoggerFactory.getLogger(Fold.class);

  private final Subject<S, E> subject;
  private final LogView log;
  private Progress<S> marked;
  private S state;
  private @Nullable Metadata last;
  private long steps;
  private Progress.Incidents incidents;

  Fold(Subject<S, E> subject, LogView log, Progress<S> from) {
    this.subject = subject;
    this.log = log;
    marked = from;
    state = from.state();
    last = from.last();
    steps = from.steps();
    incidents = from.incidents();
  }

  LogView log() {
    return log;
  }

  S state() {
    return state;
  }

  long steps() {
    return steps;
  }

  boolean wasJustReset() {
    return last != null && last.equals(incidents.lastReset());
  }

  /** Returns false for an event that does not count, since its idempotency key came before. */
  boolean step(StoredEvent event, Pulse pulse) {
    return step(event, null, pulse);
  }

  /** The same, with the event's payload if it has been decoded already. */
  boolean step(StoredEvent event, @Nullable E decoded, Pulse pulse) {
    Metadata meta = event.meta();
    if (subject.isRepeat(log, meta)) return false;
    last = meta;
    steps++;
    pulse.enter(meta);
    try {
      apply(event, decoded != null ? decoded : subject.decoder().decode(event));
    } catch (Decoder.Unreadable e) {
      skip(meta, e.reason());
    } catch (
        Throwable thrown) { // Errors too: a stack overflow in one reducer must not end the JVM.
      TwinFailedException earlier = incidents.failure();
      incidents =
          incidents.failing(earlier != null ? earlier : subject.failure("failed", meta, thrown));
    } finally {
      pulse.leave();
    }
    return true;
  }

  /** Fixes where the fold stands, having checked that the steps left the last such state alone. */
  Progress<S> mark() {
    marked.checkIntact(subject.species());
    marked = Progress.sealed(state, last, steps, incidents);
    return marked;
  }

  private void apply(StoredEvent event, E payload) {
    Fish<S, E> fish = subject.species().fish();

    if (subject.species().hasResets() && fish.isReset(payload)) reset(event.meta());
    TwinFailedException failure = incidents.failure();
    if (failure != null) incidents = incidents.failing(failure);
    else
      state = requireNonNull(fish.onEvent(state, payload, event.meta()), "onEvent returned null");
  }

  private void reset(Metadata event) {
    steps = 1;
    incidents = Progress.Incidents.resetAt(event);
    state = subject.initialState();
    // The reducer is about to be handed an object that other twins may share.
    marked.checkIntact(subject.species());
    marked = Progress.sealed(state, null, 0, incidents);
  }

  private void skip(Metadata event, String reason) {
    TwinFailedException failure = incidents.failure();
    incidents = failure != null ? incidents.failing(failure) : incidents.skipping(event, reason);
    if (subject.species().skips().note(event)) {
      LOG.warn(
          "The twin {} skipped the event {}. {} Twin.status() counts further skips.",
          subject.name(),
          event.eventId(),
          reason);
    }
  }
}
