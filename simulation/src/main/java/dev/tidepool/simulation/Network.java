package dev.tidepool.simulation;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which way messages can go at present, and the calls that nodes keep open to each other. */
final class Network {
  private record Way(String from, String to) {}

  private final Timeline timeline;
  private final Weather weather;
  private final Map<String, SimulatedNode> nodes = new LinkedHashMap<>();
  private final Map<Way, Connection> calls = new LinkedHashMap<>();
  private final Set<Way> absent = new HashSet<>();
  private final Set<Way> cuts = new HashSet<>();
  private final List<Set<String>> islands = new ArrayList<>();

  Network(Timeline timeline, Weather weather) {
    this.timeline = timeline;
    this.weather = weather;
  }

  Map<String, SimulatedNode> nodes() {
    return nodes;
  }

  /** Leaves only these pairs of the named nodes a way to each other, for good. */
  void restrict(List<String> names, List<Topology.Pair> pairs) {
    for (String from : names) {
      for (String to : names) absent.add(new Way(from, to));
    }
    for (Topology.Pair pair : pairs) {
      absent.remove(new Way(pair.one(), pair.other()));
      absent.remove(new Way(pair.other(), pair.one()));
    }
  }

  /** Returns whether that cut a call. */
  boolean cutOff(Set<String> island) {
    islands.add(island);
    return update();
  }

  boolean cut(String from, String to) {
    cuts.add(new Way(from, to));
    return update();
  }

  void heal() {
    islands.clear();
    cuts.clear();
    update();
  }

  /** Opens the calls that a node newly wants, and ends those that it no longer does. */
  void dial(SimulatedNode caller, Set<String> before, Set<String> now) {
    for (String name : before) {
      if (!now.contains(name)) requireNonNull(calls.remove(new Way(caller.name(), name))).hangUp();
    }
    for (String name : now) {
      if (before.contains(name)) continue;
      var way = new Way(caller.name(), name);
      var call = new Connection(caller, requireNonNull(nodes.get(name)), timeline, weather);
      calls.put(way, call);
      if (!update(way, call)) call.onChange();
    }
  }

  /** To be called when a node has started or stopped. */
  void onChange(SimulatedNode node) {
    calls.forEach(
        (way, call) -> {
          if (way.from.equals(node.name()) || way.to.equals(node.name())) call.onChange();
        });
  }

  private boolean update() {
    boolean changed = false;
    for (Map.Entry<Way, Connection> call : calls.entrySet())
      changed |= update(call.getKey(), call.getValue());
    return changed;
  }

  private boolean update(Way way, Connection call) {
    return call.setCut(isCut(way), isCut(new Way(way.to, way.from)));
  }

  private boolean isCut(Way way) {
    return absent.contains(way)
        || cuts.contains(way)
        || islands.stream()
            .anyMatch(island -> island.contains(way.from) != island.contains(way.to));
  }
}
