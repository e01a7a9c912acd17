package dev.tidepool.simulation;

import static dev.tidepool.simulation.Journals.seenFrom;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.SwarmStatus.FishReport;
import dev.tidepool.Tag;
import dev.tidepool.Tags;
import dev.tidepool.Where;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Why two nodes' twins differ, as the status of a third shows it. */
class FishReportsTest {
  private static final Tag<Integer> PARTS = Tag.of("parts", Integer.class);

  private record Stock(FishType type, int perBox) implements Fish<Integer, Integer> {
    @Override
    public Where<Integer> where(String id) {
      return PARTS;
    }

    @Override
    public Integer initialState(String id) {
      return 0;
    }

    @Override
    public Integer onEvent(Integer stock, Integer boxes, Metadata meta) {
      return stock + boxes * perBox;
    }
  }

  private static final Stock STOCK = new Stock(FishType.of("stock", 1), 10);

  private final Simulation plant =
      Simulation.withSeed(5).topology(Topology.LINE).start("office", "mill", "lathe");

  @Test
  void theSameFishGivesTheSameReport() {
    assertThat(reportAfterRunning("mill", STOCK))
        .isEqualTo(reportAfterRunning("lathe", new Stock(STOCK.type(), 10)));
  }

  @Test
  void anotherVersionShows() {
    var newer = new Stock(FishType.of("stock", 2), 10);
    assertThat(reportAfterRunning("mill", STOCK).type()).isEqualTo(STOCK.type());
    assertThat(reportAfterRunning("lathe", newer).type()).isEqualTo(newer.type());
  }

  @Test
  void anotherSettingUnderTheSameVersionShows() {
    assertThat(reportAfterRunning("mill", STOCK).code())
        .isNotEqualTo(reportAfterRunning("lathe", new Stock(STOCK.type(), 12)).code());
  }

  @Test
  void aSkippedEventCountsOnceHoweverManyTwinsMeetIt() {
    assertThat(reportAfterRunning("lathe", STOCK).skipped()).isZero();
    plant.pond("mill").publish(Tags.named("parts").event("a few")).join();
    plant.runUntilQuiet();
    assertThat(plant.node("lathe").stateOf(STOCK, "another")).isZero();
    assertThat(reportAfterRunning("lathe", STOCK).skipped()).isOne();
  }

  @Test
  void aFishThatIsNoLongerRegisteredLeavesTheReport() {
    reportAfterRunning("lathe", STOCK);
    plant.node("lathe").restart();
    plant.runFor(Duration.ofSeconds(10));
    assertThat(seenFrom(plant, "office", "lathe").fish()).isEmpty();
  }

  private FishReport reportAfterRunning(String node, Stock fish) {
    plant.node(node).stateOf(fish, "main");
    plant.runFor(Duration.ofSeconds(5));
    var reports = seenFrom(plant, "office", node).fish();
    assertThat(reports).hasSize(1);
    return reports.get(0);
  }
}
