package dev.tidepool.node.csv;

import static dev.tidepool.node.cli.Text.count;

import dev.tidepool.node.cli.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers the rows that cannot be read, so that one run tells the user about several. */
public final class BadRows {
  private static final int MAX_NAMED = 5;

  private final boolean skip;
  private final Consumer<String> notes;
  private final List<String> named = new ArrayList<>();
  private long total;

  public BadRows(CsvOptions options, Consumer<String> notes) {
    this.skip = options.skipBadRows;
    this.notes = notes;
  }

  public void add(long line, String problem) {
    if (total++ < MAX_NAMED) named.add("Line %d: %s".formatted(line, problem));
  }

  /** Refuses the file, or notes what was left out. */
  public void settle() {
    if (total == 0) return;
    String list = String.join("\n  ", named) + (total > MAX_NAMED ? "\n  ..." : "");
    if (!skip) {
      throw new BadInputException(
          "%s cannot be read. Mend %s, or give --skip-bad-rows to go on without.\n  %s"
              .formatted(count(total, "row"), total == 1 ? "it" : "them", list));
    }
    notes.accept("Left out %s that cannot be read.\n  %s".formatted(count(total, "row"), list));
  }
}
