package dev.tidepool.runtime.twins;

import dev.tidepool.Fish;
import dev.tidepool.SwarmStatus;
import dev.tidepool.runtime.host.Host;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Tells the swarm which fish a node runs, so that an operator can see why twins differ. */
public final class FishReports {
  private static final Duration GATHERING = Duration.ofSeconds(2);

  private final Habitat habitat;
  private final Consumer<List<SwarmStatus.FishReport>> swarm;
  private final List<TwinRegistry<?, ?>> registries = new CopyOnWriteArrayList<>();
  private final AtomicBoolean due = new AtomicBoolean();

  public FishReports(Habitat habitat, Consumer<List<SwarmStatus.FishReport>> swarm) {
    this.habitat = habitat;
    this.swarm = swarm;
  }

  /** Makes a fish's registry, and reports on it from now on. */
  public <S, E> TwinRegistry<S, E> newRegistry(Fish<S, E> fish) {
    var registry = new TwinRegistry<>(habitat, fish, this::changed);
    registries.add(registry);
    changed();
    return registry;
  }

  /** Changes that follow each other closely go out as one. */
  private void changed() {
    Host host = habitat.host();
    if (due.compareAndSet(false, true))
      host.schedule(GATHERING, () -> host.callbacks().execute(this::report));
  }

  private synchronized void report() {
    due.set(false);
    swarm.accept(
        registries.stream()
            .map(TwinRegistry::report)
            .sorted(Comparator.comparing(report -> report.type().name()))
            .toList());
  }
}
