package dev.tidepool.simulation;

import dev.tidepool.Fish;
import dev.tidepool.Pond;
import dev.tidepool.runtime.horizon.Enrolment;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.replication.Joining;
import dev.tidepool.runtime.twins.Settings;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A swarm that runs on the calling thread, in virtual time. The same seed and the same calls give
 * the same run.
 *
 * <pre>{@code
 * var line = Simulation.withSeed(7).start("machine", "robot");
 * line.cutOff("machine");
 * line.pond("machine").publish(WORKPIECE.withId("1"), new Machined("m1", GOOD)).join();
 * line.pond("robot").publish(WORKPIECE.withId("1"), new Packaged("r1")).join();
 * line.heal().runUntilQuiet();
 * assertThat(line.statesOf(fish, "1")).containsOnly(new Workpiece.Packaged("m1", "r1"));
 * }</pre>
 *
 * <p>Nothing happens between calls. Time passes in the {@code run} methods, and while a future of
 * one of its ponds is awaited.
 */
public final class Simulation {
  /** The clock runs from 1970 to here: the range in which lamports can follow it. */
  public static final Instant END_OF_TIME = Instant.parse("2200-01-01T00:00:00Z");

  private final Timeline timeline = new Timeline();
  private final Random random;
  private final Instant start;
  private final Weather weather;
  private final Network network;
  private final Map<String, SimulatedNode> nodes;
  private final World world;
  private final boolean learnsPeers;

  private Simulation(Builder settings, List<String> names) {
    random = new Random(settings.seed);
    start = settings.start;
    weather = new Weather(new Random(random.nextLong()));
    network = new Network(timeline, weather);
    nodes = network.nodes();
    learnsPeers = settings.firstPeer != null;
    Settings shared =
        names.size() > 1
            ? settings.nodeSettings.withEnrolment(Enrolment::joiningSwarm)
            : settings.nodeSettings;
    world = new World(timeline, weather, network, start, shared, settings.tailBytes);
    List<Topology.Pair> pairs = settings.topology.connect(names, random);
    network.restrict(names, pairs);
    for (String name : names)
      create(
          name,
          settings.firstPeer != null ? List.of(settings.firstPeer) : earlierPartners(name, pairs));
    if (settings.firstPeer != null) node(settings.firstPeer);
    nodes.values().forEach(SimulatedNode::start);
    runUntilQuiet();
  }

  /** Of each pair, the node that was named later dials. */
  private List<String> earlierPartners(String name, List<Topology.Pair> pairs) {
    return pairs.stream()
        .filter(pair -> pair.one().equals(name) || pair.other().equals(name))
        .map(pair -> pair.one().equals(name) ? pair.other() : pair.one())
        .filter(nodes::containsKey)
        .distinct()
        .toList();
  }

  private SimulatedNode create(String name, List<String> peers) {
    var joining =
        new Joining(
            true, name, peers.stream().filter(peer -> !peer.equals(name)).toList(), !learnsPeers);
    var node = new SimulatedNode(name, world, joining, new Random(random.nextLong()));
    if (nodes.putIfAbsent(name, node) != null) {
      throw new IllegalArgumentException("Two nodes are called \"%s\".".formatted(name));
    }
    return node;
  }

  public static Builder withSeed(long seed) {
    return new Builder(seed);
  }

  /** By default every node reaches every other, and the clock starts on 1 January 2025. */
  public static final class Builder {
    private final long seed;
    private Instant start = Instant.parse("2025-01-01T00:00:00Z");
    private Topology topology = Topology.MESH;
    private Settings nodeSettings = Settings.DEFAULTS;
    private long tailBytes = EventLog.DEFAULT_TAIL_BYTES;

    private @Nullable String firstPeer;

    private Builder(long seed) {
      this.seed = seed;
    }

    public Builder startingAt(Instant time) {
      start = onTheClock(time).truncatedTo(ChronoUnit.MILLIS);
      return this;
    }

    public Builder topology(Topology newTopology) {
      topology = newTopology;
      return this;
    }

    /**
     * Gives each node the address of this one alone, so that they learn the others and choose their
     * own links, as real nodes do. By default each keeps a link to all that the topology lets it
     * reach.
     */
    public Builder joiningThrough(String name) {
      firstPeer = name;
      return this;
    }

    /** The app id and timeouts of every node. */
    public Builder settings(Settings settings) {
      nodeSettings = settings;
      return this;
    }

    /** A small tail makes even a short test seal its events into blocks. */
    Builder tailBytes(long bytes) {
      tailBytes = bytes;
      return this;
    }

    /** Starts the nodes, and runs until they have met, which takes about a second. */
    public Simulation start(List<String> names) {
      return new Simulation(this, List.copyOf(names));
    }

    public Simulation start(String... names) {
      return start(List.of(names));
    }
  }

  public SimulatedNode node(String name) {
    SimulatedNode node = nodes.get(name);
    if (node == null) {
      throw new IllegalArgumentException(
          "There is no node \"%s\". There are: %s."
              .formatted(name, String.join(", ", nodes.keySet())));
    }
    return node;
  }

  /** Adds a node that is still off, and will join through these peers. */
  public SimulatedNode add(String name, String... peers) {
    return create(name, Stream.of(peers).map(peer -> node(peer).name()).toList());
  }

  /** In the order in which they were named. */
  public List<SimulatedNode> nodes() {
    return List.copyOf(nodes.values());
  }

  public Pond pond(String name) {
    return node(name).pond();
  }

  /** Parts these nodes from all the others. Earlier partitions stay. */
  public Simulation cutOff(Collection<String> island) {
    Set<String> names = island.stream().map(name -> node(name).name()).collect(Collectors.toSet());
    if (network.cutOff(names)) weather.count(Fault.PARTITION);
    return this;
  }

  public Simulation cutOff(String... island) {
    return cutOff(List.of(island));
  }

  /** Lets no message pass from one node straight to another. The way back stays open. */
  public Simulation cutOneWay(String from, String to) {
    if (network.cut(node(from).name(), node(to).name())) weather.count(Fault.PARTITION);
    return this;
  }

  /** Ends all partitions. */
  public Simulation heal() {
    network.heal();
    return this;
  }

  /** Sets how the network treats messages from now on. At first it has no faults. */
  public Simulation faults(FaultRates rates) {
    weather.set(rates);
    return this;
  }

  public Instant now() {
    return start.plusNanos(timeline.nowNanos());
  }

  /** Does nothing if that time has passed. */
  public Simulation runTo(Instant time) {
    if (time.isAfter(now())) timeline.runTo(Duration.between(start, onTheClock(time)).toNanos());
    return this;
  }

  public Simulation runFor(Duration time) {
    return runTo(now().plus(time));
  }

  /**
   * Runs until no message is under way and no node has anything left to do.
   *
   * @throws IllegalStateException if that takes more than a simulated hour
   */
  public Simulation runUntilQuiet() {
    timeline.await(
        () -> !timeline.hasWork(),
        "the swarm is still busy. Does the network drop everything, or a standing command never finish?");
    return this;
  }

  /** Like {@code join}, for a future that no pond made, such as that of {@code allOf}. */
  public <T> T await(CompletableFuture<T> future) {
    timeline.await(future::isDone, SimulatedFuture.NEVER_COMPLETED);
    return future.join();
  }

  /** The twin's state on each running node. */
  public <S> List<S> statesOf(Fish<S, ?> fish, String id) {
    return running().map(node -> node.stateOf(fish, id)).toList();
  }

  /**
   * The twins, on any running node, that differ from the plain fold of all the events in the swarm.
   * There are none once the swarm has converged.
   */
  public <S> List<Mismatch<S>> mismatches(Fish<S, ?> fish, Collection<String> ids) {
    var everything = new PlainFold(running().flatMap(SimulatedNode::storedEvents));
    return running().flatMap(node -> node.mismatches(everything, fish, ids).stream()).toList();
  }

  /** How often each fault has really happened. */
  public Map<Fault, Long> faultsFired() {
    return weather.fired();
  }

  /** Covers the time and the bytes of every message delivered, and so tells two runs apart. */
  public long trafficChecksum() {
    return weather.trafficChecksum();
  }

  private Stream<SimulatedNode> running() {
    return nodes.values().stream().filter(SimulatedNode::isRunning);
  }

  private static Instant onTheClock(Instant time) {
    if (time.isBefore(Instant.EPOCH) || time.isAfter(END_OF_TIME)) {
      throw new IllegalArgumentException(
          "A simulation's clock runs from 1970 to 2200, and cannot show %s.".formatted(time));
    }
    return time;
  }
}
