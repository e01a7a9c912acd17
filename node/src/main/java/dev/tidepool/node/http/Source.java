package dev.tidepool.node.http;

import dev.tidepool.runtime.aql.value.JsonBytes;
import java.io.IOException;

/** The items of a streamed answer, made only as they are asked for. */
public interface Source {
  enum Next {
    /** One item was written. */
    ITEM,
    /** Some work gave no item. Ask again. */
    BUSY,
    /** Ask again after the wake-up. */
    IDLE,
    ENDED
  }

  /** Checks a request and starts on it. The wake-up is quick, and any thread may call it. */
  interface Opener {
    Source open(Runnable wakeUp);
  }

  /**
   * Is called by one thread at a time, and never waits.
   *
   * @throws ApiException before writing anything, to end the answer as a failure
   */
  Next writeNext(JsonBytes json) throws IOException;

  /** Whether one call of {@link #writeNext} may take far longer than a slice. */
  default boolean mayTakeLong() {
    return false;
  }

  /** Stops the work, also during {@link #writeNext}. */
  void cancel();
}
