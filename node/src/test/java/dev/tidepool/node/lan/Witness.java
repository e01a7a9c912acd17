package dev.tidepool.node.lan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.processes.NodeProcess;
import dev.tidepool.node.processes.Production;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** What one node has shown, across its restarts. */
final class Witness {
  final NodeProcess node;
  final List<Sightings> settled = perCase();
  final List<Sightings> current = perCase();
  final Set<String> faults = ConcurrentHashMap.newKeySet();
  private volatile long horizon;

  Witness(NodeProcess node) {
    this.node = node;
  }

  synchronized void look() {
    for (int id = 0; id < Production.CASES; id++) {
      JsonNode twin = Production.twin(node, id);
      settled.get(id).add(Production.stepsIn(twin.get("settledState")));
      current.get(id).add(Production.stepsIn(twin.get("state")));
    }
    JsonNode swarm = node.swarm();
    long lamport = swarm.at("/horizon/lamport").asLong();
    if (lamport < horizon)
      faults.add("The horizon went from %d back to %d.".formatted(horizon, lamport));
    horizon = lamport;
    if (swarm.at("/breaks/events").asLong(-1) != 0) faults.add("A break: " + swarm.get("breaks"));
  }

  long horizon() {
    return horizon;
  }

  static List<String> contradictions(List<Sightings> twins) {
    return twins.stream().flatMap(twin -> twin.contradictions().stream()).toList();
  }

  private static List<Sightings> perCase() {
    return Stream.generate(Sightings::new).limit(Production.CASES).toList();
  }
}
