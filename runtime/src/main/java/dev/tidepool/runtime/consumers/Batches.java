package dev.tidepool.runtime.consumers;

import dev.tidepool.Delivery;
import dev.tidepool.DurableConsumer;
import dev.tidepool.Event;
import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.Pond;
import dev.tidepool.TwinStatus;
import dev.tidepool.runtime.codec.Decoder;
import dev.tidepool.runtime.delivery.Alarms;
import dev.tidepool.runtime.delivery.Bookmark;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.twins.Habitat;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Cuts what a consumer is owed into decoded batches, and wakes it when there is more. */
final class Batches<E> {
  /**
   * Some deliveries, or none if every event was skipped.
   *
   * @param events how many were read for it
   * @param after where the consumer is once it has confirmed them
   */
  record Batch<E>(List<Delivery<E>> deliveries, int events, Place after) {}

  private final Habitat habitat;
  private final DurableConsumer<E> consumer;
  private final int maxEvents;
  private final Decoder<E> decoder;
  private final Bookmark bookmark;
  private final Alarms.Alarm alarm;
  private final Runnable wakeUp;
  private @Nullable Backlog backlog;

  Batches(Habitat habitat, DurableConsumer<E> consumer, int maxEvents, Runnable wakeUp) {
    this.habitat = habitat;
    this.consumer = consumer;
    this.maxEvents = maxEvents;
    this.wakeUp = wakeUp;
    decoder = Decoder.of(consumer.where(), habitat.log().identity());
    alarm = habitat.alarms().newAlarm(consumer.order(), wakeUp);
    bookmark = new Bookmark(habitat.log(), habitat.router(), consumer.where().selection(), wakeUp);
  }

  /**
   * The next batch, or null if nothing is owed until the next wake-up.
   *
   * @param place where the last batch ended
   */
  @Nullable Batch<E> next(Place place) {
    Backlog owed =
        backlog != null
            ? backlog
            : new Backlog(Terms.of(consumer), consumer.where().selection(), place);
    // Unless this call ends well, it has read past the place, and the next must begin anew.
    backlog = null;
    if (!owed.isInPass()) {
      Horizon horizon = habitat.settled().horizon();
      long firstUnread = bookmark.advance();
      owed.begin(horizon, bookmark.view(), firstUnread);
    }
    var deliveries = new ArrayList<Delivery<E>>();
    Place after = place;
    int events = 0;
    for (long bytes = 0; events < maxEvents && bytes < Pond.MAX_BATCH_BYTES; events++) {
      StoredEvent event = owed.next();
      if (event == null) {
        awaitMore(owed);
        break;
      }
      bytes += event.weight();
      Metadata meta = event.meta();
      try {
        deliveries.add(
            new Delivery<>(
                new Event<>(decoder.decode(event), meta),
                Objects.requireNonNullElse(owed.last(), meta)));
        after = after.afterDelivery(owed);
      } catch (Decoder.Unreadable e) {
        if (consumer.skipsUnreadable())
          after = after.afterSkip(owed, new TwinStatus.Skip(meta, e.reason()));
        else if (events > 0) return new Batch<>(List.copyOf(deliveries), events, after);
        else throw unreadable(meta, e);
      }
    }
    backlog = owed;
    return events == 0 ? null : new Batch<>(List.copyOf(deliveries), events, after);
  }

  void close() {
    bookmark.remove();
    alarm.remove();
  }

  private void awaitMore(Backlog owed) {
    alarm.setFor(owed.waiting());
    // Its wake-up may have gone to a turn that only carried on with the pass.
    if (!bookmark.isAllRead()) wakeUp.run();
  }

  private static IllegalStateException unreadable(Metadata event, Decoder.Unreadable cause) {
    return new IllegalStateException(
        "The event %s does not decode. %s Start the consumer with a type that reads it, or with skippingUnreadable()."
            .formatted(event.eventId(), cause.reason()),
        cause);
  }
}
