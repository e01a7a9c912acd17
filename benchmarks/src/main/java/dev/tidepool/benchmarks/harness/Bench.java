package dev.tidepool.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What one workload works with: its sizes, its rounds and folders that are cleared after it. */
public final class Bench implements AutoCloseable {
  private final Options options;
  private final Path scratch;
  private final Consumer<String> notes;
  private final Thread onInterrupt = new Thread(this::abandon);

  public Bench(Options options, Consumer<String> notes) throws IOException {
    this.options = options;
    this.notes = notes;
    scratch = options.folder.resolve("benchmark-" + UUID.randomUUID()).toAbsolutePath();
    // First, since it throws in a JVM that is already ending.
    Runtime.getRuntime().addShutdownHook(onInterrupt);
    Files.createDirectories(scratch);
  }

  public Options options() {
    return options;
  }

  public int size(int inFull, int whenQuick) {
    return options.quick ? whenQuick : inFull;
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

  /** For a figure that the JIT compiler has no bearing on. */
  public double median(Round round) throws Exception {
    var figures = new Samples();
    for (int i = 0; i < rounds(); i++) figures.add(round.run());
    return figures.median();
  }

  /** A race for the most events a second, after a warm-up. */
  public List<Result> race(String variant, Target target, Round tidepool, Peer... peers)
      throws Exception {
    warmUp(tidepool);
    for (Peer peer : peers) {
      if (peer.round().isPresent()) warmUp(peer.round().get());
    }
    return raceCold(variant, Result.Unit.EVENTS_PER_SECOND, target, tidepool, peers);
  }

  private void warmUp(Round round) throws Exception {
    WarmUp.of(round, options.quick ? 0.25 : 0.1, Duration.ofSeconds(size(20, 3)));
  }

  /**
   * Gives a row per peer, with the medians of their figures. The contenders take turns, so that a
   * busy spell of the machine falls on all of them. It suits rounds that each start a process.
   */
  public List<Result> raceCold(
      String variant, Result.Unit unit, Target target, Round tidepool, Peer... peers)
      throws Exception {
    var figures = new LinkedHashMap<Round, Samples>();
    figures.put(tidepool, new Samples());
    for (Peer peer : peers) peer.round().ifPresent(round -> figures.put(round, new Samples()));

    for (int i = 0; i < rounds(); i++) {
      for (Map.Entry<Round, Samples> contender : figures.entrySet()) {
        // Nobody pays for the garbage of the one before.
        System.gc();
        contender.getValue().add(contender.getKey().run());
      }
    }
    Result ours = Result.of(variant, unit, requireNonNull(figures.get(tidepool)).median());
    return Result.againstTheBetter(
        target,
        Stream.of(peers)
            .map(
                peer ->
                    ours.beside(
                        peer.name(),
                        peer.round().map(figures::get).map(Samples::median).orElse(null)))
            .toList());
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
