package dev.tidepool.benchmarks.factory;

import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded events of 50 machines, with 500 workpieces in progress that take 5 to 15 events each. */
public final class Factory {
  public static final int BATCH_EVENTS = 1_000;

  private static final List<String> MACHINES =
      IntStream.range(0, 50).mapToObj(i -> "m" + i).toList();
  private static final int IN_PROGRESS = 500;

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Job> inProgress = new ArrayList<>();
  private int started;

  private static final class Job {
    final String workpiece;
    int stepsLeft;

    Job(String workpiece, int steps) {
      this.workpiece = workpiece;
      stepsLeft = steps;
    }
  }

  /** The id of the workpiece that is started after so many others. */
  public static String workpiece(int number) {
    return "w" + number;
  }

  public static <T> List<List<T>> inBatches(List<T> events) {
    var batches = new ArrayList<List<T>>();
    for (int from = 0; from < events.size(); from += BATCH_EVENTS)
      batches.add(events.subList(from, Math.min(events.size(), from + BATCH_EVENTS)));
    return batches;
  }

  /** The next events of a factory that never runs out of work. */
  public List<Machined> events(int count) {
    var events = new ArrayList<Machined>(count);
    while (events.size() < count) events.add(step(Integer.MAX_VALUE));
    return events;
  }

  /** All events of the next workpieces. */
  public List<Machined> finish(int workpieces) {
    int end = started + workpieces;
    var events = new ArrayList<Machined>();
    while (started < end || !inProgress.isEmpty()) events.add(step(end));
    return events;
  }

  private Machined step(int startUpTo) {
    while (inProgress.size() < IN_PROGRESS && started < startUpTo)
      inProgress.add(new Job(workpiece(started++), random.nextInt(5, 16)));
    int index = random.nextInt(inProgress.size());
    Job job = inProgress.get(index);
    if (--job.stepsLeft == 0) inProgress.remove(index);
    return new Machined(
        MACHINES.get(random.nextInt(MACHINES.size())),
        job.workpiece,
        random.nextInt(20) == 0 ? "scrap" : "good",
        random.nextInt(1_000, 10_000),
        random.nextInt(10_000, 120_000) / 10.0);
  }
}
