package dev.tidepool.runtime.folding;

import dev.tidepool.Metadata;
import org.jspecify.annotations.Nullable;

/**
 * Is told when a thread enters and leaves a user's code, so that a call that hangs can be named.
 */
public interface Pulse {
  void enter(@Nullable Metadata event);

  void leave();
}
