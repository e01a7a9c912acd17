package dev.tidepool.examples;

import static dev.tidepool.twins.WorkpieceFish.WORKPIECE;

import dev.tidepool.Pond;
import dev.tidepool.Tags;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.twins.Result;
import dev.tidepool.twins.WorkpieceEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/**
 * Makes workpieces and books them. Kill it at any moment and run it again: the stock ends the same.
 */
public final class Main {
  private static final long REPORT_EVERY_MILLIS = 100;

  private Main() {}

  public static void main(String[] args) throws IOException, SQLException, InterruptedException {
    if (args.length != 2 || !args[1].matches("[0-9]{1,6}")) {
      System.err.println("Usage: examples/run FOLDER WORKPIECES, such as: examples/run plant 5000");
      System.exit(2);
    }
    Path folder = Files.createDirectories(Path.of(args[0]));
    try (var books = new Books(folder.resolve("books.db"));
        Pond pond = Tidepool.open(folder.resolve("pond"))) {
      for (int number = 1; number <= Integer.parseInt(args[1]); number++) make(pond, number);
      Bookkeeper.start(pond, books);
      while (pond.consumers().list().get(0).lag() > 0) {
        System.out.println("Booked so far: " + books.stock());
        Thread.sleep(REPORT_EVERY_MILLIS);
      }
      System.out.println("All booked: " + books.stock());
    }
  }

  /** Every tenth is scrap. The keys keep a second run from making the same workpiece again. */
  private static void make(Pond pond, int number) {
    Tags<WorkpieceEvent> tags = WORKPIECE.withId("w" + number);
    Result result = number % 10 == 0 ? Result.SCRAP : Result.GOOD;
    pond.publish(
            List.of(
                tags.event(new WorkpieceEvent.Machined("m1", result))
                    .withKey("machined w" + number),
                tags.event(new WorkpieceEvent.Packaged("r1")).withKey("packaged w" + number)))
        .join();
  }
}
