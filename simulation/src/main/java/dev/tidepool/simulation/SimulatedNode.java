package dev.tidepool.simulation;

import dev.tidepool.Fish;
import dev.tidepool.Pond;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.replication.Transport;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A device: a disk that lasts, and a pond for as long as it is switched on. */
public final class SimulatedNode {
  private static final Logger LOG = LoggerFactory.getLogger(SimulatedNode.class);

  /** Long enough for a node to act on a write that its disk never finishes. */
  private static final Duration DYING = Duration.ofMillis(1);

  private record Run(SimulatedHost host, Node pond, ReplicationLoop replication) {}

  private final String name;
  private final World world;
  private final Random random;
  private final MemoryBlockStore disk = new MemoryBlockStore();
  private final Map<String, byte[]> snapshots = new HashMap<>();
  private final List<Connection> connections = new ArrayList<>();
  private final List<Consumer<Pond>> apps = new ArrayList<>();
  private @Nullable Run run;
  private boolean everStarted;
  private boolean goingDown;

  SimulatedNode(String name, World world, Random random) {
    this.name = name;
    this.world = world;
    this.random = random;
  }

  public String name() {
    return name;
  }

  public boolean isRunning() {
    return run != null;
  }

  /** The pond of the current run. After a restart there is a new one. */
  public Pond pond() {
    return running().pond;
  }

  /** Starts an app on the pond now, and again whenever the node starts. */
  public void run(Consumer<Pond> app) {
    apps.add(app);
    if (isRunning()) app.accept(pond());
  }

  /** Opens a pond on the node's disk. */
  public void start() {
    if (isRunning()) throw new IllegalStateException("The node %s is already on.".formatted(name));
    if (everStarted) world.weather().count(Fault.RESTART);
    everStarted = true;
    var host = new SimulatedHost(world.timeline(), world, random, snapshots);
    var pond = new Node(host, EventLog.open(disk, random, world.tailBytes()), world.settings());
    run = new Run(host, pond, new ReplicationLoop(host, pond, this::onProblem));
    connections.forEach(Connection::onChange);
    for (Consumer<Pond> app : List.copyOf(apps)) app.accept(pond);
  }

  /** Closes the pond in good order. */
  public void stop() {
    goDown(running().pond::close);
  }

  public void restart() {
    stop();
    start();
  }

  /** Stops the node in the middle of its next write. What was not synced is gone. */
  public void cutPower() {
    goDown(() -> disk.failAfter(0));
    disk.cutPower();
    world.weather().count(Fault.POWER_CUT);
  }

  public <S> S stateOf(Fish<S, ?> fish, String id) {
    return pond().register(fish).spawn(id).state().join();
  }

  /**
   * The twins that differ from the plain fold of the events that this node holds. There should
   * never be any, however little of the swarm it has heard from.
   */
  public <S> List<Mismatch<S>> mismatches(Fish<S, ?> fish, Collection<String> ids) {
    // Asking a twin takes time. If events arrive meanwhile, it may show them or not, so ask again.
    while (true) {
      long held = running().pond.log().end();
      List<Mismatch<S>> found = mismatches(new PlainFold(storedEvents()), fish, ids);
      if (found.isEmpty() || running().pond.log().end() == held) return found;
    }
  }

  <S> List<Mismatch<S>> mismatches(PlainFold reference, Fish<S, ?> fish, Collection<String> ids) {
    var mismatches = new ArrayList<Mismatch<S>>();
    for (String id : ids) {
      S expected = reference.stateOf(fish, id, pond().nodeId());
      S actual = stateOf(fish, id);
      if (!actual.equals(expected)) mismatches.add(new Mismatch<>(name, id, expected, actual));
    }
    return mismatches;
  }

  /** The whole log as it was written, not by way of its index. */
  Stream<StoredEvent> storedEvents() {
    return running().pond.log().arrivals(0, stream -> 0).stream();
  }

  /** Null while the node is off, and a new one for each run. */
  Transport.@Nullable Listener listener() {
    return run == null ? null : run.replication;
  }

  Connection connectTo(SimulatedNode other) {
    var connection = new Connection(this, other, world.timeline(), world.weather());
    connections.add(connection);
    other.connections.add(connection);
    return connection;
  }

  private void goDown(Runnable cause) {
    SimulatedHost host = running().host;
    goingDown = true;
    cause.run();
    world.timeline().runTo(world.timeline().nowNanos() + DYING.toNanos());
    host.halt();
    run = null;
    goingDown = false;
    connections.forEach(Connection::onChange);
  }

  private void onProblem(String problem) {
    if (!goingDown) LOG.warn("{}: {}", name, problem);
  }

  private Run running() {
    if (run == null) {
      throw new IllegalStateException("The node %s is off. Start it first.".formatted(name));
    }
    return run;
  }
}
