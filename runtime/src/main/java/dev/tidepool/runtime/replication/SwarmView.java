package dev.tidepool.runtime.replication;

import java.util.List;
import java.util.Map;

/** What a node knows of its swarm. Any thread may ask. */
public interface SwarmView {
  SwarmView ALONE =
      new SwarmView() {
        @Override
        public List<Neighbour> neighbours() {
          return List.of();
        }

        @Override
        public Map<String, Long> missing() {
          return Map.of();
        }
      };

  /** The nodes that this one is linked to now. */
  List<Neighbour> neighbours();

  /**
   * For each stream, how many events a peer told of when its link came up that are not here yet.
   */
  Map<String, Long> missing();
}
