package dev.tidepool.benchmarks.loops;

import dev.tidepool.node.cli.BadInputException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs the loops, each in a JVM of its own. */
public final class Loops {
  private Loops() {}

  /** With no names, all of them. A part of a name is enough. */
  public static void run(List<String> names, boolean quick) throws RunnerException {
    TimeValue iteration = TimeValue.milliseconds(quick ? 200 : 1_000);
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(5)
            .warmupTime(iteration)
            .measurementIterations(5)
            .measurementTime(iteration)
            .shouldFailOnError(true);
    for (String name : names) options.include(Pattern.quote(name));
    try {
      new Runner(options.build()).run();
    } catch (NoBenchmarksException e) {
      throw new BadInputException(
          "No loop has %s in its name. Give no name to run them all."
              .formatted(String.join(" or ", names)),
          e);
    }
  }
}
