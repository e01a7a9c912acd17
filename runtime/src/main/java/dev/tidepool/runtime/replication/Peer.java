package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.Identity;
import dev.tidepool.runtime.log.StreamEnd;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The node at the other end of one link, and what it is known to hold. */
final class Peer {
  final Transport.Link link;
  final Channel channel;
  final Feed feed;
  final Newsletter newsletter = new Newsletter();

  private final MessageCodec codec = new MessageCodec();
  private final Clock clock;
  private final Traffic traffic;

  /** Of a stream that is not listed, the peer held as much as this node when they met. */
  private final Map<String, Long> ends = new HashMap<>();

  private Message.@Nullable Hello hello;
  private String nodeId = "";

  /** Whether it has told all that it held when the link came up. */
  boolean surveyed;

  final Unheard unheard = new Unheard();

  /** What to tell it in the next {@link Message.Want}. */
  final List<StreamEnd> newWants = new ArrayList<>();

  /** The streams that it holds but cannot send, because its log is damaged. */
  Set<String> withheld = Set.of();

  /** How many of its messages wait for the disk. */
  int unstored;

  /** When events, or a part of a long message, last came from it. */
  long deliveredNanos;

  /** The node has called itself. */
  boolean isThisNode;

  /** We have closed the link, and wait to hear that it is down. */
  boolean abandoned;

  Peer(Transport.Link link, EventLog log, Clock clock, Traffic traffic) {
    this.link = link;
    this.clock = clock;
    this.traffic = traffic;
    channel = new Channel(link);
    feed = new Feed(log);
    deliveredNanos = clock.monotonicNanos();
  }

  void send(Message message) {
    byte[] bytes = codec.encode(message);
    traffic.noteSent(message, bytes.length);
    channel.send(bytes, clock.monotonicNanos());
  }

  /** The next message, or null if it has not all arrived. */
  @Nullable Message take(long nowNanos) {
    int piecesBefore = channel.unfinishedBytes();
    byte[] bytes = channel.take(nowNanos);
    Message message = bytes == null ? null : codec.decode(bytes);
    if (bytes != null && message != null) traffic.noteReceived(message, bytes.length);
    if (message instanceof Message.Events || channel.unfinishedBytes() > piecesBefore)
      deliveredNanos = nowNanos;
    return message;
  }

  void onHello(Message.Hello latest) {
    hello = latest;
    nodeId = Identity.authorOf(latest.stream());
  }

  /** Null until it has said hello. */
  Message.@Nullable Hello hello() {
    return hello;
  }

  String nodeId() {
    return nodeId;
  }

  boolean writes(String stream) {
    return hello != null && hello.stream().equals(stream);
  }

  void noteHeld(StreamEnd held) {
    ends.put(held.stream(), held.end());
    feed.passOver(held);
  }

  /** A stream has grown at this node from the given length on. */
  void noteGrown(String stream, long before) {
    // During the survey, the peer may yet turn out to have held all of it.
    if (surveyed) ends.putIfAbsent(stream, before);
    newsletter.add(stream, before == 0);
  }

  /** 0 if it is not known to differ from this node. */
  long endOf(String stream) {
    return ends.getOrDefault(stream, 0L);
  }

  /** The ends of its streams that are longer than in the catalogue. */
  List<StreamEnd> ahead(Catalogue ours) {
    var ahead = new ArrayList<StreamEnd>();
    ends.forEach(
        (stream, end) -> {
          if (end > ours.endOf(stream)) ahead.add(new StreamEnd(stream, end));
        });
    return ahead;
  }

  /** How many events of the catalogue it has not said that it holds. */
  long lagBehind(Catalogue ours) {
    return ends.entrySet().stream()
        .mapToLong(held -> Math.max(0, ours.endOf(held.getKey()) - held.getValue()))
        .sum();
  }
}
