package dev.tidepool.runtime.log;

import dev.tidepool.runtime.host.Host;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.StorageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * Reads every row of the log in turn, so that damage is found while peers still have the events,
 * even where nobody reads. What it finds goes to the {@link Mender}.
 */
public final class Scrub {
  /** A step reads about 1 MB, so 10,000,000 events take half an hour. */
  private static final Duration STEP = Duration.ofSeconds(5);

  private static final Duration REST = Duration.ofHours(1);

  private final EventLog log;
  private final Problems problems;

  public Scrub(EventLog log, Problems problems) {
    this.log = log;
    this.problems = problems;
  }

  /** One whole pass, on the calling thread. */
  public void checkAll() {
    steps().forEach(this::run);
  }

  /** Makes pass after pass, slowly, for as long as the host runs. */
  public void keepChecking(Host host) {
    host.schedule(STEP, () -> beginPass(host));
  }

  private void beginPass(Host host) {
    List<Runnable> steps = steps();
    // Or a node that is often restarted would never get to the end.
    Collections.rotate(steps, host.random().nextInt(steps.size()));
    goOn(host, steps.iterator());
  }

  private void goOn(Host host, Iterator<Runnable> steps) {
    run(steps.next());
    if (steps.hasNext()) host.schedule(STEP, () -> goOn(host, steps));
    else host.schedule(REST, () -> beginPass(host));
  }

  private List<Runnable> steps() {
    LogView view = log.view();
    var steps = new ArrayList<Runnable>(List.of(this::checkUnsealed));
    for (Segment segment : view.segments()) steps.add(() -> view.archive().check(segment));
    return steps;
  }

  private void checkUnsealed() {
    log.tailRows().check();
    for (Shelf shelf : Shelf.values()) {
      if (shelf.copy() != null && shelf != Shelf.SEGMENTS && shelf != Shelf.MANIFESTS)
        run(() -> log.shelves().readAll(shelf));
    }
  }

  private void run(Runnable step) {
    try {
      step.run();
    } catch (StorageException e) {
      problems.accept("The log cannot be checked. " + e.getMessage());
    }
  }
}
