package dev.tidepool.examples;

import static dev.tidepool.twins.WorkpieceFish.WORKPIECE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.simulation.Simulation;
import dev.tidepool.twins.Result;
import dev.tidepool.twins.Workpiece;
import dev.tidepool.twins.WorkpieceEvent.Machined;
import dev.tidepool.twins.WorkpieceEvent.Packaged;
import dev.tidepool.twins.WorkpieceFish;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BookkeeperTest {
  private final Simulation plant = Simulation.withSeed(4).start("office", "mill", "lathe");
  private Books books;

  @BeforeEach
  void openBooks(@TempDir Path folder) throws SQLException {
    books = new Books(folder.resolve("books ?#.db"));
    plant.node("office").run(pond -> Bookkeeper.start(pond, books));
  }

  @AfterEach
  void closeBooks() throws SQLException {
    books.close();
  }

  @Test
  void whatATimeTravelUndoesIsNeverBooked() throws SQLException {
    scrapUnheardThenPackage();
    assertThat(plant.node("office").stateOf(new WorkpieceFish(), "1"))
        .isInstanceOf(Workpiece.Packaged.class);
    assertThat(books.stock()).isEmpty();

    plant.heal().runFor(Duration.ofSeconds(20));
    assertThat(books.stock()).isEqualTo(Map.of("scrapped", 1L));
    assertThat(books.reviews()).isEmpty();
  }

  @Test
  void aRetiredNodesLateEventAsksForAReviewAndBooksNothingTwice() throws SQLException {
    scrapUnheardThenPackage();
    plant.pond("office").swarm().retire("lathe").join();
    plant.runFor(Duration.ofSeconds(20));
    assertThat(books.stock()).isEqualTo(Map.of("packaged", 1L));

    plant.heal().runFor(Duration.ofSeconds(20));
    assertThat(books.stock()).isEqualTo(Map.of("packaged", 1L));
    assertThat(books.reviews()).isEqualTo(Map.of("1", 1L));
  }

  private void scrapUnheardThenPackage() {
    plant.cutOff("lathe");
    plant.pond("lathe").publish(WORKPIECE.withId("1"), new Machined("lathe", Result.SCRAP)).join();
    plant.pond("mill").publish(WORKPIECE.withId("1"), new Machined("mill", Result.GOOD)).join();
    plant.pond("mill").publish(WORKPIECE.withId("1"), new Packaged("robot")).join();
    plant.runFor(Duration.ofSeconds(20));
  }
}
