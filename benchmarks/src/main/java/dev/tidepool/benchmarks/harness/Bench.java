package dev.tidepool.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What one workload works with: its sizes, its rounds and folders that are cleared after it. */
public final class Bench implements AutoCloseable {
  private final boolean quick;
  private final Path scratch;
  private final Consumer<String> notes;
  private final Thread onInterrupt = new Thread(this::abandon);

  public Bench(boolean quick, Path folder, Consumer<String> notes) throws IOException {
    this.quick = quick;
    this.notes = notes;
    scratch = folder.resolve("benchmark-" + UUID.randomUUID()).toAbsolutePath();
    // First, since it throws in a JVM that is already ending.
    Runtime.getRuntime().addShutdownHook(onInterrupt);
    Files.createDirectories(scratch);
  }

  public int size(int inFull, int whenQuick) {
    return quick ? whenQuick : inFull;
  }

  public int rounds() {
    return size(5, 3);
  }

  public synchronized Path newFolder() throws IOException {
    return Files.createTempDirectory(scratch, "");
  }

  /** Tells the user, apart from the results. */
  public void note(String sentence) {
    notes.accept(sentence);
  }

  /**
   * Gives a row per peer, with the medians of their rates. The contenders take turns, so that a
   * busy spell of the machine falls on all of them.
   */
  public List<Result> race(String variant, Target target, Round tidepool, Peer... peers)
      throws Exception {
    var rates = new LinkedHashMap<Round, Samples>();
    rates.put(tidepool, new Samples());
    for (Peer peer : peers) peer.round().ifPresent(round -> rates.put(round, new Samples()));
    for (Round round : rates.keySet()) warmUp(round);
    for (int i = 0; i < rounds(); i++) {
      for (Map.Entry<Round, Samples> contender : rates.entrySet()) {
        // Nobody pays for the garbage of the one before.
        System.gc();
        contender.getValue().add(contender.getKey().run());
      }
    }
    double rate = requireNonNull(rates.get(tidepool)).median();
    Result ours = Result.of(variant, Result.Unit.EVENTS_PER_SECOND, rate).aimingAt(target);
    return Stream.of(peers)
        .map(
            peer ->
                ours.beside(
                    peer.name(), peer.round().map(rates::get).map(Samples::median).orElse(null)))
        .toList();
  }

  /** By time, since the JIT compiler needs as long for a fast contender as for a slow one. */
  private void warmUp(Round round) throws Exception {
    double leftMicros = size(8, 3) * 1e6;
    while (leftMicros > 0) leftMicros -= Stopwatch.micros(round::run);
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(onInterrupt);
    clear();
  }

  /** The children go first, or they would write on into the folders. */
  private void abandon() {
    ProcessHandle.current().children().forEach(Child::stop);
    clear();
  }

  private synchronized void clear() {
    if (!Files.exists(scratch)) return;
    try (Stream<Path> paths = Files.walk(scratch)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.deleteIfExists(path);
    } catch (IOException | UncheckedIOException e) {
      note("Could not remove all of %s: %s".formatted(scratch, e));
    }
  }
}
