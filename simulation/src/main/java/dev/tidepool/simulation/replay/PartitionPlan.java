package dev.tidepool.simulation.replay;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Picks when the swarm splits, and where, so that the splits matter to the cases. */
final class PartitionPlan {
  private static final int MAX_PARTITIONS = 40;
  private static final int MIN_STRETCH = 12;

  /**
   * The island is cut off before the first step, and returns when the one after the last is due.
   */
  record Partition(int firstStep, int lastStep, Set<String> island) {}

  /** A case moves from the device of one step to that of a later one. */
  private record Handover(int from, int to) {}

  private final List<RecordedStep> steps;
  private final List<String> devices;
  private final Random random;

  private PartitionPlan(List<RecordedStep> steps, List<String> devices, Random random) {
    this.steps = steps;
    this.devices = devices;
    this.random = random;
  }

  /**
   * One partition in each stretch of the log, in order. They are spread by steps and not by time,
   * because most of a log's time is nights and weekends.
   */
  static List<Partition> of(List<RecordedStep> steps, List<String> devices, Random random) {
    if (devices.size() < 2) return List.of();
    var plan = new PartitionPlan(steps, devices, random);
    int count = Math.max(1, Math.min(MAX_PARTITIONS, steps.size() / MIN_STRETCH));
    return IntStream.range(0, count)
        .mapToObj(i -> plan.within(i * steps.size() / count, (i + 1) * steps.size() / count))
        .toList();
  }

  /** It parts the two devices of a handover, so the second acts without knowing of the first. */
  private Partition within(int start, int end) {
    List<Handover> handovers = handovers(start, end);
    int anyStep = start + random.nextInt(end - start);
    Handover handover =
        handovers.isEmpty()
            ? new Handover(anyStep, anyStep)
            : handovers.get(random.nextInt(handovers.size()));
    String giver = steps.get(handover.from).device();
    var others = new ArrayList<>(devices);
    others.removeAll(List.of(giver, steps.get(handover.to).device()));
    Collections.shuffle(others, random);
    var island = new HashSet<>(others.subList(0, random.nextInt(others.size() / 2 + 1)));
    island.add(giver);
    return new Partition(
        start + random.nextInt(handover.from - start + 1),
        handover.to + random.nextInt(end - handover.to),
        island);
  }

  private List<Handover> handovers(int start, int end) {
    var handovers = new ArrayList<Handover>();
    var latestStep = new HashMap<String, Integer>();
    for (int i = start; i < end; i++) {
      Integer previous = latestStep.put(steps.get(i).caseId(), i);
      if (previous != null && !steps.get(previous).device().equals(steps.get(i).device())) {
        handovers.add(new Handover(previous, i));
      }
    }
    return handovers;
  }
}
