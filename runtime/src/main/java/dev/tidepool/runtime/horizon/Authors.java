package dev.tidepool.runtime.horizon;

import dev.tidepool.runtime.log.Identity;
import dev.tidepool.runtime.log.StreamEnd;
import java.util.HashMap;
import java.util.Map;

/** What a log holds of each node's streams, in a few numbers per node. */
final class Authors {
  private static final class Author {
    long events;
    long digest;
  }

  private final Map<String, Long> ends = new HashMap<>();
  private final Map<String, Author> byId = new HashMap<>();

  void note(StreamEnd grown) {
    var before = new StreamEnd(grown.stream(), endOf(grown.stream()));
    if (grown.end() <= before.end()) return;
    ends.put(grown.stream(), grown.end());
    Author author = byId.computeIfAbsent(Identity.authorOf(grown.stream()), id -> new Author());
    author.events += grown.end() - before.end();
    author.digest += grown.digest() - before.digest();
  }

  long eventsOf(String nodeId) {
    Author author = byId.get(nodeId);
    return author == null ? 0 : author.events;
  }

  /** The digest of the other streams of this stream's author. */
  long digestBeside(String stream) {
    Author author = byId.get(Identity.authorOf(stream));
    return author == null ? 0 : author.digest - new StreamEnd(stream, endOf(stream)).digest();
  }

  /** Whether all events are here that the promise's author wrote before it. */
  boolean holdEndsOf(Fact.Promise promise) {
    return endOf(promise.stream()) >= promise.end()
        && digestBeside(promise.stream()) == promise.otherStreams();
  }

  private long endOf(String stream) {
    return ends.getOrDefault(stream, 0L);
  }
}
