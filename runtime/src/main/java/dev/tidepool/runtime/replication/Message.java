package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.horizon.Fact;
import dev.tidepool.runtime.horizon.SwarmClock;
import dev.tidepool.runtime.log.EventBlock;
import dev.tidepool.runtime.log.Span;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.log.StreamEnd;
import java.util.ArrayList;
import java.util.List;

/** What one node says to another over a {@link Channel}. */
sealed interface Message {
  /**
   * The first message each way, and again if the sender takes a new id.
   *
   * @param stream the one that the sender writes to, which also names this run of it
   * @param yourAddress where the sender sees the receiver
   * @param hasSettled whether the sender has a horizon, and so belongs to a swarm that is under way
   */
  record Hello(String stream, String yourAddress, boolean hasSettled) implements Message {}

  /** Tells what the sender holds: few streams by their ends, and many by the digests of ranges. */
  record Survey(List<StreamEnd> ends, List<Catalogue.Summary> summaries) implements Message {}

  /** Asks for a finer {@link Survey} of the ranges in which the two logs differ. */
  record Expand(List<Catalogue.Range> ranges) implements Message {}

  /** The streams that have grown at the sender, and what has changed on its roster. */
  record News(List<StreamEnd> ends, List<Fact> facts) implements Message {}

  /** Asks for all events past these ends, those to come included. */
  record Want(List<StreamEnd> ends) implements Message {
    /** As an end: the sender no longer wants the stream from here. */
    static final long NOTHING = Long.MAX_VALUE;
  }

  /** Whole batches, in the order in which they reached the sender. */
  record Events(List<EventBlock> blocks) implements Message {
    long count() {
      long count = 0;
      for (EventBlock block : blocks) count += block.size();
      return count;
    }

    /** Of two ends of one stream, the later is the longer. */
    List<StreamEnd> ends() {
      var ends = new ArrayList<StreamEnd>();
      for (EventBlock block : blocks) ends.addAll(block.ends());
      return ends;
    }
  }

  /** All the streams that the sender cannot go on with for now, because its log is damaged. */
  record Withheld(List<String> streams) implements Message {}

  /** Asks for events that the sender has lost to damage. Each gets one {@link Fetched}. */
  record Fetch(List<Span> spans) implements Message {}

  /** The first of those events, as far as they are held and sound. They may end inside a batch. */
  record Fetched(List<StoredEvent> events) implements Message {}

  /**
   * Asks for the receiver's time.
   *
   * @param changed whether the sender's last answer no longer holds, so that it should be asked too
   */
  record Ping(long sentNanos, boolean changed) implements Message {}

  record Pong(long sentNanos, SwarmClock.Reading clock) implements Message {}

  /** Asks for a {@link Synced} once the receiver has stored all that the sender has told of. */
  record Sync(long round) implements Message {}

  record Synced(long round) implements Message {}
}
