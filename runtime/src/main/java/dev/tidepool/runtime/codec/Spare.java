package dev.tidepool.runtime.codec;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one of something for each thread. One that is not given back, as after an error, is
 * dropped.
 */
final class Spare<T> {
  private final ThreadLocal<AtomicReference<@Nullable T>> slots =
      ThreadLocal.withInitial(AtomicReference::new);

  @Nullable T take() {
    AtomicReference<@Nullable T> slot = slots.get();
    T spare = slot.getPlain();
    slot.setPlain(null);
    return spare;
  }

  void giveBack(T spare) {
    slots.get().setPlain(spare);
  }
}
