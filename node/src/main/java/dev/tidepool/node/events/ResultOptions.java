package dev.tidepool.node.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Terminal;
import dev.tidepool.node.client.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.OptionalInt;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code query} and {@code subscribe} have in common. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ResultOptions {
  @Parameters(paramLabel = "AQL", description = "The query, or - to read it from standard input.")
  String aql;

  @Option(names = "--lines", description = "Prints JSON Lines on a terminal too.")
  boolean lines;

  @Option(names = "--payloads", description = "Prints only each result's payload, as JSON.")
  boolean payloads;

  ObjectNode request() throws IOException {
    return JsonText.object()
        .put("query", aql.equals("-") ? new String(System.in.readAllBytes(), UTF_8) : aql);
  }

  Printer printer(PrintWriter out, PrintWriter err) {
    OptionalInt columns = Terminal.columns();
    return lines || payloads || columns.isEmpty()
        ? Printer.lines(out, this::text)
        : new Table(out, err::println, columns.getAsInt());
  }

  String text(Results.Item result) throws IOException {
    if (!payloads) return result.text();
    if (result.type().equals("antiEvent")) {
      throw new BadInputException(
          "This query retracts results, which a payload alone cannot show. Leave out --payloads.");
    }
    return result.tree().path("payload").toString();
  }
}
