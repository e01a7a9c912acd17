package dev.tidepool.benchmarks.workloads;

import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.benchmarks.peers.Nats;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** All that a closed store's folder holds, per event. */
public final class Disk implements Workload {
  @Override
  public String name() {
    return "disk";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    List<Machined> events = new Factory().events(bench.size(2_000_000, 400_000));
    double ours = bench.median(() -> bytesEach(bench, events, Ingest::tidepool));
    // Its records have a fixed overhead and are not compressed, so one round tells all.
    Double nats = Nats.isInstalled(bench) ? bytesEach(bench, events, Ingest::nats) : null;
    return List.of(
        Result.of(
                String.format(Locale.ROOT, "%,d events", events.size()),
                Result.Unit.BYTES_PER_EVENT,
                ours)
            .beside(Nats.NAME, nats)
            .aimingAt(Target.countAtMost(24)));
  }

  private interface Store {
    void fill(Path folder, List<Machined> events) throws Exception;
  }

  private static double bytesEach(Bench bench, List<Machined> events, Store store)
      throws Exception {
    Path folder = bench.newFolder();
    store.fill(folder, events);
    try (Stream<Path> paths = Files.walk(folder)) {
      long bytes = paths.map(Path::toFile).filter(File::isFile).mapToLong(File::length).sum();
      return bytes / (double) events.size();
    }
  }
}
