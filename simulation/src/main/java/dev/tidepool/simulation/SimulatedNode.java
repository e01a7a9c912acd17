package dev.tidepool.simulation;

import dev.tidepool.Fish;
import dev.tidepool.Pond;
import dev.tidepool.runtime.horizon.Enrolment;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.replication.Joining;
import dev.tidepool.runtime.replication.Transport;
import dev.tidepool.runtime.twins.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A device: a disk that lasts, and a pond for as long as it is switched on. */
public final class SimulatedNode {

  /** Long enough for a node to act on a write that its disk never finishes. */
  private static final Duration DYING = Duration.ofMillis(1);

  private record Run(SimulatedHost host, Node pond, ReplicationLoop replication) {}

  private final String name;
  private final World world;
  private final Random random;
  private final Joining joining;
  private final DeviceClock clock;
  private final List<Consumer<Pond>> apps = new ArrayList<>();
  private @Nullable Run run;
  private boolean everStarted;
  private Disk disk = new Disk();
  private Settings settings;

  SimulatedNode(String name, World world, Joining joining, Random random) {
    this.name = name;
    this.world = world;
    this.joining = joining;
    this.random = random;
    clock = new DeviceClock(world);
    settings = world.settings().withEnrolment(enrolment -> enrolment.named(name));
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
    checkOff();
    if (everStarted) world.weather().count(Fault.RESTART);
    everStarted = true;
    var host = new SimulatedHost(world.timeline(), clock, random, disk.snapshots);
    var pond = new Node(host, EventLog.open(disk.log, random, world.tailBytes()), settings);
    run =
        new Run(
            host,
            pond,
            new ReplicationLoop(
                host, pond, joining, (before, now) -> world.network().dial(this, before, now)));
    world.network().onChange(this);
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
    goDown(() -> disk.log.failAfter(0));
    disk.log.cutPower();
    world.weather().count(Fault.POWER_CUT);
  }

  /** A copy of the node's disk as it is now. */
  public Disk backup() {
    return disk.copy();
  }

  /**
   * Gives a node that is off a copy of a disk: its own backup, or another node's to make it a
   * clone.
   */
  public SimulatedNode restore(Disk backup) {
    checkOff();
    disk = backup.copy();
    world.weather().count(Fault.RESTORE);
    return this;
  }

  /** Empties the disk of a node that is off. */
  public SimulatedNode wipe() {
    return restore(new Disk());
  }

  /** From its next start on, the node refuses to publish and is not on the roster. */
  public SimulatedNode readOnly() {
    settings = settings.withEnrolment(Enrolment::onlyReading);
    return this;
  }

  /** Sets the node's wall clock so far ahead of the true time, or behind it if negative. */
  public SimulatedNode skewClock(Duration ahead) {
    clock.setAhead(ahead);
    if (run != null) run.replication.wake();
    if (!ahead.isZero()) world.weather().count(Fault.CLOCK_SKEW);
    return this;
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

  Disk disk() {
    return disk;
  }

  /** The whole log as it was written, not by way of its index. */
  Stream<StoredEvent> storedEvents() {
    return running().pond.log().arrivals(0, stream -> 0).stream();
  }

  /** Null while the node is off, and a new one for each run. */
  Transport.@Nullable Listener listener() {
    return run == null ? null : run.replication;
  }

  private void goDown(Runnable cause) {
    Run ending = running();
    cause.run();
    world.timeline().runTo(world.timeline().nowNanos() + DYING.toNanos());
    ending.host.halt();
    run = null;
    world.network().onChange(this);
    ending.replication.hangUp();
  }

  private void checkOff() {
    if (isRunning()) throw new IllegalStateException("The node %s is already on.".formatted(name));
  }

  private Run running() {
    if (run == null) {
      throw new IllegalStateException("The node %s is off. Start it first.".formatted(name));
    }
    return run;
  }
}
