package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Metadata;
import dev.tidepool.NewEvent;
import dev.tidepool.Observer;
import dev.tidepool.Pond;
import dev.tidepool.Twins;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Heap;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.benchmarks.peers.AkkaJournal;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.twins.Workpiece;
import dev.tidepool.twins.WorkpieceEvent;
import dev.tidepool.twins.WorkpieceFish;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The heap that an observed twin of a packaged workpiece takes. */
public final class Memory implements Workload {
  private static final WorkpieceFish FISH = new WorkpieceFish();
  private static final Workpiece PACKAGED = new Workpiece.Packaged("m7", "p1");
  private static final List<WorkpieceEvent> HISTORY =
      List.of(
          new WorkpieceEvent.Machined("m7", dev.tidepool.twins.Result.GOOD),
          new WorkpieceEvent.Packaged("p1"));

  /** Akka has no metadata to give, and this fish reads none. */
  private static final Metadata UNREAD = new Metadata(1, "none-1", 0, 1, "none", List.of(), null);

  private static final AkkaJournal.Kind<Workpiece, WorkpieceEvent> ENTITY =
      new AkkaJournal.Kind<>(
          new Workpiece.Fresh(), (state, event) -> FISH.onEvent(state, event, UNREAD));

  @Override
  public String name() {
    return "memory";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    int count = bench.size(30_000, 10_000);
    List<String> ids = IntStream.range(0, count).mapToObj(Factory::workpiece).toList();
    Path log = bench.newFolder();
    try (Pond pond = Tidepool.open(log)) {
      Batches.write(ids, batch -> pond.publish(batch.stream().flatMap(Memory::history).toList()));
    }
    Path levelDb = bench.newFolder();
    try (AkkaJournal journal = AkkaJournal.open(levelDb)) {
      Batches.writeSingly(ids, id -> journal.spawn(ENTITY, id, state -> {}).persist(HISTORY));
    }
    return List.of(
        Result.of(
                String.format(Locale.ROOT, "%,d twins", count),
                Result.Unit.BYTES_PER_TWIN,
                bench.median(() -> tidepool(log, count)))
            .beside(AkkaJournal.NAME, bench.median(() -> akka(levelDb, count)))
            .aimingAt(Target.times(2)));
  }

  private static Stream<NewEvent> history(String id) {
    return HISTORY.stream().map(WorkpieceFish.WORKPIECE.withId(id)::event);
  }

  private static double tidepool(Path folder, int count) throws Exception {
    try (Pond pond = Tidepool.open(folder)) {
      Twins<Workpiece> twins = pond.register(FISH);
      return bytesEach(count, (id, observer) -> twins.spawn(id).observe(observer));
    }
  }

  private static double akka(Path folder, int count) throws Exception {
    try (AkkaJournal journal = AkkaJournal.open(folder)) {
      return bytesEach(count, (id, observer) -> journal.spawn(ENTITY, id, observer));
    }
  }

  /** All that waking them leaves behind counts, their ids and the store's caches too. */
  private static double bytesEach(int count, BiConsumer<String, Observer<Workpiece>> wake)
      throws Exception {
    var packaged = new LongAdder();
    Observer<Workpiece> observer = state -> packaged.add(state.equals(PACKAGED) ? 1 : 0);
    long before = Heap.liveBytes();
    for (int i = 0; i < count; i++) wake.accept(Factory.workpiece(i), observer);
    Check.until("all workpieces to be packaged", () -> packaged.sum() == count);
    return (Heap.liveBytes() - before) / (double) count;
  }
}
