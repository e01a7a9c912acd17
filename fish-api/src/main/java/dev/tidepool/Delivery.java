package dev.tidepool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;

/**
 * An event on its way to one of the {@link Consumers}.
 *
 * @param reached how far the consumer has come: this event, unless it {@link #isLate}
 */
public record Delivery<E>(Event<E> event, Metadata reached) {
  /**
   * Up to 81 ASCII characters, the same after a retry, a crash or a restore, and on every node.
   * Events that share an idempotency key share their id.
   */
  public String id() {
    String key = event.meta().idempotencyKey();
    if (key == null) return event.meta().eventId();
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8));
      return "key/" + HexFormat.of().formatHex(hash);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java platform has SHA-256.", e);
    }
  }

  /**
   * Whether the event {@linkplain HorizonBreak broke the horizon}, and belongs before one that this
   * consumer of settled events was given already.
   */
  public boolean isLate() {
    return !reached.equals(event.meta());
  }

  /**
   * The twin's state as far as the consumer has come. For a consumer of settled events in the
   * fish's order that is a settled state, and after a late event it is the corrected one.
   */
  public <S> CompletableFuture<S> stateOf(Twin<S> twin) {
    return twin.stateAt(reached);
  }
}
