package dev.tidepool.runtime.consumers;

import dev.tidepool.Metadata;
import dev.tidepool.TwinStatus;
import org.jspecify.annotations.Nullable;

/**
 * How far a consumer has come. It is done with the events that arrived before the position and, if
 * it takes settled events, do not come after the last.
 *
 * @param last the furthest settled event that it is done with
 */
record Place(
    long position,
    @Nullable Metadata last,
    long delivered,
    long skipped,
    TwinStatus.@Nullable Skip lastSkip) {
  static Place at(long position, @Nullable Metadata last) {
    return new Place(position, last, 0, 0, null);
  }

  Place afterDelivery(Backlog read) {
    return new Place(read.position(), read.last(), delivered + 1, skipped, lastSkip);
  }

  Place afterSkip(Backlog read, TwinStatus.Skip skip) {
    return new Place(read.position(), read.last(), delivered, skipped + 1, skip);
  }
}
