package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import java.util.Base64;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** Who a node is, and so which events are its own. Any thread may ask. */
public final class Identity implements Predicate<Metadata> {
  private static final int ID_BYTES = 32;

  /** Events of the id at opening are this node's below the lamport {@code since}. */
  private record Name(String nodeId, String stream, long since) {}

  private final String idAtOpening;
  private final long runId;
  private volatile Name name;

  Identity(byte[] id, long runId) {
    this.runId = runId;
    name = nameOf(id, Long.MAX_VALUE);
    idAtOpening = name.nodeId;
  }

  static byte[] newId(RandomGenerator random) {
    var id = new byte[ID_BYTES];
    random.nextBytes(id);
    return id;
  }

  /** The id of the node that writes a stream. */
  public static String authorOf(String stream) {
    return stream.substring(0, Math.max(0, stream.lastIndexOf('-')));
  }

  public String nodeId() {
    return name.nodeId;
  }

  /** The stream that this run of the node writes to. */
  public String stream() {
    return name.stream;
  }

  /** It differs from the {@link #nodeId} once a clone has met its original. */
  public String idAtOpening() {
    return idAtOpening;
  }

  /** Whether the event is this node's own. For an event that is held, the answer never changes. */
  @Override
  public boolean test(Metadata event) {
    Name now = name;
    return event.isFrom(now.nodeId) || (event.lamport() < now.since && event.isFrom(idAtOpening));
  }

  /**
   * @param lamport above that of every event held
   */
  void changeTo(byte[] id, long lamport) {
    name = nameOf(id, lamport);
  }

  private Name nameOf(byte[] id, long since) {
    String nodeId = Base64.getEncoder().withoutPadding().encodeToString(id).replace('+', '.');
    return new Name(nodeId, nodeId + "-" + runId, since);
  }
}
