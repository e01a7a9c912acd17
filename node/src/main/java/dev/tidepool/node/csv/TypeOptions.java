package dev.tidepool.node.csv;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what the cells of a column are. */
public final class TypeOptions {
  @Option(
      names = "--text",
      paramLabel = "COLUMN",
      description = "Keeps a column as text, whatever it looks like. Repeatable.")
  List<String> text = new ArrayList<>();

  @Option(
      names = "--number",
      paramLabel = "COLUMN",
      description = "Reads a column as numbers, also 007, +5 and 1,200. Repeatable.")
  List<String> numbers = new ArrayList<>();

  @Option(
      names = "--decimal",
      paramLabel = "MARK",
      description = "point or comma: what stands before a number's fraction. Default: point.")
  @Nullable NumberStyle decimal;
}
