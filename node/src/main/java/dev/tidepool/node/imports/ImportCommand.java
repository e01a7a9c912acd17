package dev.tidepool.node.imports;

import static dev.tidepool.node.cli.Text.count;

import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.Progress;
import dev.tidepool.node.client.NodeClient;
import dev.tidepool.node.client.NodeOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Checks a whole file, and then sends it to a node. */
@Command(
    name = "import",
    header = "Brings history into a node, from JSON Lines or CSV.",
    description =
        "JSON Lines are what \"tidepool export\" or a query on Actyx wrote. A CSV file needs --id or"
            + " --tag. Nothing is written unless every row is good, and an import that was"
            + " interrupted goes on when it is run again.%n",
    abbreviateSynopsis = true,
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  tidepool import events.jsonl",
      "  tidepool import samples/workshop.csv --id 'order:{Order}' --tag 'station:{Station}' --time Finished"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ImportCommand implements Callable<Integer> {
  private static final Pattern JSON_NAME = Pattern.compile("(?is)-|.*\\.(json|jsonl|ndjson)");
  private static final Pattern CSV_NAME = Pattern.compile("(?is).*\\.(csv|tsv)");

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "The file, or - for JSON Lines on standard input.")
  Path file;

  @Option(names = "--force", description = "Imports even if an entity already has newer events.")
  boolean force;

  @Option(names = "--file-order", description = "Takes JSON Lines whose lamports are out of order.")
  boolean fileOrder;

  @Option(names = "--json", description = "Prints the counts as JSON.")
  boolean json;

  @Mixin CsvEvents csv;
  @Mixin NodeOptions node;

  @Override
  public Integer call() throws IOException, NoSuchAlgorithmException {
    PrintWriter err = spec.commandLine().getErr();
    checkFormat();
    NodeClient client = node.connect();
    try (var progress = Progress.on(err);
        var spool = new Spool(node.app(), rows -> progress.show("Events checked", rows))) {
      read(
          spool,
          note -> {
            progress.clear();
            err.println(note);
          });
      var upload = new Upload(client, spool, progress);
      if (!force) {
        upload.checkNotHeld();
        upload.checkHistory();
      }
      long stored = upload.send();
      progress.clear();
      report(spool.rows(), stored, upload.alreadyThere());
    }
    return ExitCode.OK;
  }

  private void checkFormat() {
    if (csv.hasTags() && JSON_NAME.matcher(file.toString()).matches()) {
      throw new BadInputException(
          "--id and --tag are for a CSV file. JSON Lines carry their own tags, so leave them out.");
    }
    if (!csv.hasTags() && CSV_NAME.matcher(file.toString()).matches()) {
      throw new BadInputException(
          "The rows of a CSV file need tags. Say what each belongs to, as in --id 'order:{Order}', where Order is a column.");
    }
    if (!csv.hasTags() && csv.hasShape()) {
      throw new BadInputException(
          "--time, --sort-by-time, --field and --set are for a CSV file, which also needs --id or --tag.");
    }
  }

  private void read(Spool spool, Consumer<String> notes) throws IOException {
    if (csv.hasTags()) {
      csv.read(file, spool, notes);
      return;
    }
    try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      new JsonEvents(spool, csv.badRows(notes), fileOrder, notes).read(in);
    } catch (IOException e) {
      throw new BadInputException(
          "Cannot read %s. Give the path of a file that you may read.".formatted(file), e);
    }
  }

  private void report(long rows, long stored, long alreadyThere) {
    long keyHeld = rows - stored - alreadyThere;
    var text = new StringBuilder("Imported " + count(stored, "event") + ".");
    if (alreadyThere > 0)
      text.append(" An earlier run had imported %s.".formatted(count(alreadyThere, "event")));
    if (keyHeld > 0) text.append(" The node already held %s.".formatted(count(keyHeld, "event")));
    spec.commandLine()
        .getOut()
        .println(
            json
                ? JsonText.object()
                    .put("events", rows)
                    .put("imported", stored)
                    .put("alreadyHeld", rows - stored)
                : text);
  }
}
