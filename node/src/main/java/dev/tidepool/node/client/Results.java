package dev.tidepool.node.client;

import static dev.tidepool.node.cli.Text.printable;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Lines;
import dev.tidepool.node.cli.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An answer of JSON Lines, read as it arrives. */
public final class Results implements AutoCloseable {
  private static final int MAX_LINE_BYTES = 512 << 20;

  /** A line of the answer, and its {@code type} if it has one. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Item(String type, byte[] json) {
    public JsonNode tree() throws IOException {
      return JsonText.parse(json);
    }

    public String text() {
      return new String(json, UTF_8);
    }
  }

  private final InputStream body;
  private final Lines lines;
  private final Consumer<String> warnings;

  Results(InputStream body, Consumer<String> warnings) {
    this.body = body;
    this.lines = new Lines(body, MAX_LINE_BYTES);
    this.warnings = warnings;
  }

  /**
   * The next item; null at the end. A warning is also passed on to whoever hears them.
   *
   * @throws NodeException if the node reports an error, or the connection breaks
   */
  public @Nullable Item next() {
    try {
      byte[] line = lines.next();
      if (line == null) return null;
      if (lines.wasCutOff()) throw endedEarly();
      var item = new Item(typeOf(line), line);
      if (!item.type.equals("diagnostic")) return item;
      JsonNode diagnostic = item.tree();
      String message = diagnostic.path("message").asText();
      if (diagnostic.path("severity").asText().equals("error")) {
        throw new NodeException("The answer is incomplete. " + Text.sentence(message));
      }
      warnings.accept("Warning: " + printable(message));
      return item;
    } catch (IOException e) {
      throw endedEarly();
    }
  }

  /** Whether all that has arrived is read, so that it is time to show it. */
  public boolean wouldWait() {
    try {
      return lines.wouldWait();
    } catch (IOException e) {
      return true;
    }
  }

  public static NodeException endedEarly() {
    return new NodeException(
        "The node's answer ended early, so what was printed is not all. Check that the node still runs, and try again.");
  }

  @Override
  public void close() throws IOException {
    body.close();
  }

  private static String typeOf(byte[] line) throws IOException {
    try (JsonParser parser = JsonText.parser(line)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        if (name.equals("type")) return parser.getText();
        parser.skipChildren();
      }
      return "";
    }
  }
}
