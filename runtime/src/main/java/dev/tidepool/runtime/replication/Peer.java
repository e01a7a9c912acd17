package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.log.EventLog;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a {@link Replicator} keeps for each link. */
final class Peer {
  final Transport.Link link;
  final Channel channel;
  final Feed feed;

  /** The stream that the peer writes to. Null until it has said hello. */
  @Nullable String stream;

  /** Whether we have asked it for events on this link. */
  boolean asked;

  /** What to tell it in the next {@link Message.Want}. */
  final SortedMap<String, Long> newWants = new TreeMap<>();

  /** How many of its messages wait for the disk. */
  int unstored;

  /** We have closed the link, and wait to hear that it is down. */
  boolean abandoned;

  Peer(Transport.Link link, EventLog log) {
    this.link = link;
    channel = new Channel(link);
    feed = new Feed(log);
  }
}
