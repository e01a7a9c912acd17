package dev.tidepool.simulation.replay;

import static dev.tidepool.twins.CaseFish.CASE;

import dev.tidepool.Twin;
import dev.tidepool.TwinStatus;
import dev.tidepool.runtime.horizon.Enrolment;
import dev.tidepool.runtime.twins.Settings;
import dev.tidepool.simulation.Fault;
import dev.tidepool.simulation.FaultRates;
import dev.tidepool.simulation.Mismatch;
import dev.tidepool.simulation.SimulatedNode;
import dev.tidepool.simulation.Simulation;
import dev.tidepool.simulation.Topology;
import dev.tidepool.simulation.replay.PartitionPlan.Partition;
import dev.tidepool.twins.Case;
import dev.tidepool.twins.CaseEvent;
import dev.tidepool.twins.CaseFish;
import java.text.Normalizer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;

/**
 * Makes each device of a log a node, and has it publish its steps at their recorded times while the
 * network splits and loses messages. Every node keeps a live twin of every case.
 */
public final class Replay {
  private static final FaultRates FAULTS = FaultRates.allAt(0.01);
  private static final Duration TIME_TO_MEET = Duration.ofMinutes(1);
  private static final CaseFish FISH = new CaseFish();

  /**
   * No twin ever falls idle here, and each search for idle ones visits them all. Nothing asks what
   * has settled, which would cost the square of the number of devices for each step.
   */
  private static final Settings SETTINGS =
      Settings.DEFAULTS
          .withSleepAfter(Duration.ofDays(365))
          .withEnrolment(Enrolment::withoutRoster);

  /**
   * How the swarm did.
   *
   * @param timeTravels of all twins on all nodes
   * @param cases the twins' states on the first node, in the order of their first steps
   * @param mismatches the twins that differ from the plain fold of all events
   * @param lost how many steps are in no route
   */
  public record Outcome(
      int events,
      int devices,
      Map<Fault, Long> faults,
      long timeTravels,
      Map<String, Case> cases,
      List<Mismatch<Case>> mismatches,
      long lost) {
    public boolean converged() {
      return mismatches.isEmpty() && lost == 0;
    }
  }

  private final List<RecordedStep> steps;
  private final List<String> devices;
  private final Duration clockShift;
  private final Simulation swarm;
  private final List<Partition> partitions;
  private final Map<String, List<Twin<Case>>> twins = new LinkedHashMap<>();

  /**
   * Prepares a replay. The steps may be in any order; those of one time are published as listed.
   *
   * @throws IllegalArgumentException if there are no steps, or a limit is passed
   */
  public Replay(List<RecordedStep> log, long seed) {
    steps =
        log.stream()
            .map(Replay::withCaseAsTagged)
            .sorted(Comparator.comparing(RecordedStep::time))
            .toList();
    devices = steps.stream().map(RecordedStep::device).distinct().sorted().toList();
    Limits.check(steps, devices.size(), Runtime.getRuntime().maxMemory());
    // A step carries its own time, so a log from before 1970 can run on a clock that is shifted.
    Instant start = steps.get(0).time().minus(TIME_TO_MEET);
    boolean fitsClock =
        start.isAfter(Instant.EPOCH)
            && steps
                .get(steps.size() - 1)
                .time()
                .isBefore(Simulation.END_OF_TIME.minus(Duration.ofDays(365)));
    clockShift = fitsClock ? Duration.ZERO : Duration.between(start, Instant.EPOCH);
    swarm =
        Simulation.withSeed(seed)
            .startingAt(start.plus(clockShift))
            .topology(Topology.SPARSE)
            .settings(SETTINGS)
            .start(devices);
    partitions = PartitionPlan.of(steps, devices, new Random(seed));
  }

  /** Runs it, once, and tells the consumer how many steps have been published. */
  public Outcome run(IntConsumer progress) {
    swarm.faults(FAULTS);
    int next = 0;
    for (Partition partition : partitions) {
      publish(next, partition.firstStep(), progress);
      swarm.runTo(dueTime(partition.firstStep())).cutOff(partition.island());
      next = partition.lastStep() + 1;
      publish(partition.firstStep(), next, progress);
      if (next < steps.size()) swarm.runTo(dueTime(next));
      else swarm.runUntilQuiet();
      swarm.heal();
    }
    publish(next, steps.size(), progress);
    swarm.runUntilQuiet();
    return outcome();
  }

  /** One at a time, so that steps of the same time get their lamports in the order of the log. */
  private void publish(int from, int to, IntConsumer progress) {
    for (int i = from; i < to; i++) {
      RecordedStep step = steps.get(i);
      swarm.runTo(dueTime(i));
      twins.computeIfAbsent(step.caseId(), this::liveTwins);
      var event = new CaseEvent.Performed(step.activity(), step.device(), step.time());
      swarm.pond(step.device()).publish(CASE.withId(step.caseId()), event).join();
      progress.accept(i + 1);
    }
  }

  private List<Twin<Case>> liveTwins(String id) {
    var live = new ArrayList<Twin<Case>>();
    for (SimulatedNode node : swarm.nodes()) {
      Twin<Case> twin = node.pond().register(FISH).spawn(id);
      twin.observe(state -> {}); // Observed twins stay awake, and so meet their late events.
      live.add(twin);
    }
    return live;
  }

  private Outcome outcome() {
    var cases = new LinkedHashMap<String, Case>();
    long timeTravels = 0;
    for (Map.Entry<String, List<Twin<Case>>> entry : twins.entrySet()) {
      for (Twin<Case> twin : entry.getValue()) {
        TwinStatus<Case> status = twin.status().join();
        timeTravels += status.timeTravels();
        cases.putIfAbsent(entry.getKey(), status.state());
      }
    }
    return new Outcome(
        steps.size(),
        devices.size(),
        swarm.faultsFired(),
        timeTravels,
        Collections.unmodifiableMap(cases),
        swarm.mismatches(FISH, twins.keySet()),
        steps.size() - cases.values().stream().mapToLong(one -> one.route().size()).sum());
  }

  private Instant dueTime(int step) {
    return steps.get(step).time().plus(clockShift);
  }

  /**
   * Tags are in NFC, so two ids that differ only in how their accents are composed are one case.
   */
  private static RecordedStep withCaseAsTagged(RecordedStep step) {
    String id = Normalizer.normalize(step.caseId(), Normalizer.Form.NFC);
    return new RecordedStep(id, step.activity(), step.device(), step.time());
  }
}
