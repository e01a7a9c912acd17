package dev.tidepool.runtime.consumers;

import dev.tidepool.DurableConsumer;
import dev.tidepool.Order;
import java.util.Locale;

/** What a cursor's place is a place in. It means nothing under other terms. */
record Terms(String name, DurableConsumer.Kind kind, Order order, String selection) {
  static Terms of(DurableConsumer<?> consumer) {
    return new Terms(
        consumer.name(), consumer.kind(), consumer.order(), consumer.where().toString());
  }

  boolean isSettled() {
    return kind == DurableConsumer.Kind.SETTLED;
  }

  String describe() {
    return isSettled()
        ? "the settled events of %s in %s order"
            .formatted(selection, order.name().toLowerCase(Locale.ROOT))
        : "the arrivals of " + selection;
  }
}
