package dev.tidepool;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event that is yet to be published. Make one with {@link Tags#event}. */
public record NewEvent(Tags<?> tags, Object payload, @Nullable String idempotencyKey) {
  public NewEvent {
    requireNonNull(payload, "An event needs a payload.");
    if (idempotencyKey != null) Names.checked(idempotencyKey, "An idempotency key");
  }

  /**
   * Makes the event safe to retry. A node that already holds the key gives back the stored event,
   * and if two cut-off nodes both accept it, only the first in order counts. Keys are shared by the
   * whole swarm, so say what the event is about: {@code "order-17/shipped"}.
   */
  public NewEvent withKey(String key) {
    return new NewEvent(tags, payload, key);
  }

  /** Makes a batch safe to retry, by giving its events the keys {@code key#0}, {@code key#1}... */
  public static List<NewEvent> withKeys(String key, List<NewEvent> batch) {
    Names.checked(key, "An idempotency key");
    var keyed = new ArrayList<NewEvent>(batch.size());
    for (NewEvent event : batch) keyed.add(event.withKey(key + "#" + keyed.size()));
    return List.copyOf(keyed);
  }
}
