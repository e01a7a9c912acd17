package dev.tidepool.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Decides which nodes can reach each other directly. The rest depend on forwarding. */
@FunctionalInterface
public interface Topology {
  /** Every node with every other. */
  Topology MESH =
      (nodes, random) -> {
        var pairs = new ArrayList<Pair>();
        for (int i = 0; i < nodes.size(); i++) {
          for (int j = 0; j < i; j++) pairs.add(new Pair(nodes.get(j), nodes.get(i)));
        }
        return pairs;
      };

  /** Each node with the next, in the order of their names in the list. */
  Topology LINE = (nodes, random) -> line(nodes);

  /**
   * Two rings in random orders. No node has more than four neighbours, and yet the way between two
   * grows only with the logarithm of the swarm's size.
   */
  Topology SPARSE =
      (nodes, random) -> {
        var pairs = new ArrayList<Pair>();
        for (int rings = 0; rings < 2 && nodes.size() > 1; rings++) {
          var ring = new ArrayList<>(nodes);
          Collections.shuffle(ring, random);
          ring.add(ring.get(0));
          pairs.addAll(line(ring));
        }
        return pairs;
      };

  record Pair(String one, String other) {}

  /** A pair that is given twice, either way round, counts once. */
  List<Pair> connect(List<String> nodes, Random random);

  private static List<Pair> line(List<String> nodes) {
    return IntStream.range(1, nodes.size())
        .mapToObj(i -> new Pair(nodes.get(i - 1), nodes.get(i)))
        .toList();
  }
}
