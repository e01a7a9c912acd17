package dev.tidepool.benchmarks.harness;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a run that workloads go by. */
public final class Options {
  @Option(names = "--quick", description = "Fewer rounds, and smaller ones.")
  public boolean quick;

  @Option(
      names = "--folder",
      paramLabel = "DIR",
      description = "Where data is written, and then removed. Default: benchmarks/target.")
  public Path folder = Path.of("target");

  @Option(
      names = "--job-shop",
      paramLabel = "FILE",
      description = "The job shop's log as CSV, which \"wide\" then takes as one more case.")
  public @Nullable Path jobShop;

  /** Where Pond's script is. The launcher knows. */
  @Option(names = "--pond", hidden = true)
  public Path pond = Path.of("benchmarks", "pond");
}
