package dev.tidepool.runtime.replication;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What a node knows of its links. Any thread may ask. */
public interface SwarmView {
  SwarmView NO_LINKS =
      new SwarmView() {
        @Override
        public List<Neighbour> neighbours() {
          return List.of();
        }

        @Override
        public Map<String, Long> missing() {
          return Map.of();
        }

        @Override
        public Traffic traffic() {
          return new Traffic();
        }

        @Override
        public CompletableFuture<Boolean> sync() {
          return new CompletableFuture<>();
        }
      };

  /** The nodes that this one is linked to now. */
  List<Neighbour> neighbours();

  /** For each stream, how many events a linked peer has told of that are not here yet. */
  Map<String, Long> missing();

  Traffic traffic();

  /**
   * Completes once there is a link, and on each link both ends hold all that the other holds now.
   * Chain only short work. Cancel it to give up.
   */
  CompletableFuture<Boolean> sync();
}
