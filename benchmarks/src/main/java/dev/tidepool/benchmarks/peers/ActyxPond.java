package dev.tidepool.benchmarks.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Child;
import dev.tidepool.benchmarks.harness.Round;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Actyx Pond on its test store, in a Node.js process that runs {@code pond/rounds.cjs}. */
public final class ActyxPond implements AutoCloseable {
  public static final String NAME = "Actyx Pond";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final @Nullable Child node;

  private ActyxPond(@Nullable Child node) {
    this.node = node;
  }

  /** Hands it the events for all rounds, or says how to install it. */
  public static ActyxPond with(List<Machined> events, Bench bench) throws IOException {
    Path home = bench.options().pond;
    if (!Child.isOnPath("node") || !Files.isDirectory(home.resolve("node_modules/@actyx/pond"))) {
      bench.note(
          "Actyx Pond is left out, because it is not installed. Install Node.js (on Debian, \"apt-get install nodejs npm\"), and run \"npm install\" in %s."
              .formatted(home));
      return new ActyxPond(null);
    }
    Path file = bench.newFolder().resolve("events.jsonl");
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      for (Machined event : events) {
        var line = Map.of("tags", event.tagged().tags().names(), "payload", event);
        out.append(JSON.writeValueAsString(line)).append('\n');
      }
    }
    var command =
        new ProcessBuilder("node", home.resolve("rounds.cjs").toString(), file.toString());
    return new ActyxPond(new Child(NAME, command));
  }

  /** Events a second, as a new fish folds the stored events that have the tag. */
  public Optional<Round> wake(String tag) {
    return round("wake", tag);
  }

  /** Events a second, as they reach a fish per workpiece. */
  public Optional<Round> fanOut() {
    return round("fanOut");
  }

  /** Microseconds, until a fish of all events shows one more that belongs so far back. */
  public Optional<Round> lateEvent(int depth) {
    return round("lateEvent", depth);
  }

  private Optional<Round> round(Object... request) {
    return Optional.ofNullable(node).map(child -> () -> child.ask(request, Double.class));
  }

  @Override
  public void close() {
    if (node != null) node.close();
  }
}
