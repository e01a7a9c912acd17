package dev.tidepool;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A twin has no state, because its fish threw, did not return or changed a state in place. */
public final class TwinFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Metadata event;

  public TwinFailedException(String message, @Nullable Metadata event, @Nullable Throwable cause) {
    super(message, cause);
    this.event = event;
  }

  /** The event that the twin was folding, if it was folding one. */
  public Optional<Metadata> event() {
    return Optional.ofNullable(event);
  }
}
