package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.bytes.Hashes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The links that a swarm has when all is well. Every node works out the same ones from the roster.
 *
 * <p>In a small swarm, each node is the partner of every other. In a larger one, the nodes that
 * listen are put on a few rings in the order of a hash, and each node dials the next on each ring.
 * So a node has about six links, the way between two grows with the logarithm of the swarm's size,
 * and a newcomer changes one link per ring.
 */
final class Partners {
  private static final int RINGS = 3;
  private static final int MAX_FULL_MESH = 2 * RINGS + 1;

  private final List<String> listeners;
  private final List<NavigableMap<Long, String>> rings = new ArrayList<>();
  private final Map<String, List<String>> known = new HashMap<>();

  Partners(List<String> listeners) {
    this.listeners = listeners;
    for (int ring = 0; ring < RINGS; ring++) {
      var places = new TreeMap<Long, String>();
      for (String nodeId : listeners) places.put(placeOf(nodeId, ring), nodeId);
      rings.add(places);
    }
  }

  List<String> listeners() {
    return listeners;
  }

  /** Those whom the node dials. */
  List<String> of(String nodeId) {
    return known.computeIfAbsent(nodeId, this::find);
  }

  /** Ranks all possible links alike on every node, with those between partners first. */
  long rank(String one, String other) {
    if (of(one).contains(other) || of(other).contains(one)) return Long.MIN_VALUE;
    return Hashes.mix(Hashes.of(one) + Hashes.of(other));
  }

  private List<String> find(String nodeId) {
    Stream<String> partners =
        listeners.size() <= MAX_FULL_MESH
            ? listeners.stream()
            : IntStream.range(0, RINGS).mapToObj(ring -> nextOn(ring, nodeId));
    return partners.filter(partner -> !partner.equals(nodeId)).distinct().toList();
  }

  private String nextOn(int ring, String nodeId) {
    Map.Entry<Long, String> next = rings.get(ring).higherEntry(placeOf(nodeId, ring));
    return (next != null ? next : rings.get(ring).firstEntry()).getValue();
  }

  private static long placeOf(String nodeId, int ring) {
    return Hashes.mix(Hashes.of(nodeId) + ring);
  }
}
