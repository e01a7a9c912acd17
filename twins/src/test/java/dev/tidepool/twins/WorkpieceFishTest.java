package dev.tidepool.twins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.twins.WorkpieceEvent.Machined;
import dev.tidepool.twins.WorkpieceEvent.Packaged;
import org.junit.jupiter.api.Test;

class WorkpieceFishTest {
  private final Story<Workpiece, WorkpieceEvent> piece = new Story<>(new WorkpieceFish());

  @Test
  void aGoodPieceIsMachinedOnceAndPackagedOnce() {
    piece.then(new Machined("m1", Result.GOOD)).then(new Machined("m2", Result.SCRAP));
    assertThat(piece.state()).isEqualTo(new Workpiece.Machined("m1"));
    piece.then(new Packaged("r1")).then(new Packaged("r2")).then(new Machined("m2", Result.GOOD));
    assertThat(piece.state()).isEqualTo(new Workpiece.Packaged("m1", "r1"));
  }

  @Test
  void scrapStaysScrap() {
    piece.then(new Machined("m1", Result.SCRAP)).then(new Packaged("r1"));
    piece.then(new Machined("m2", Result.GOOD));
    assertThat(piece.state()).isEqualTo(new Workpiece.Scrapped("m1"));
  }

  @Test
  void aFreshPieceCannotBePackaged() {
    assertThat(piece.then(new Packaged("r1")).state()).isEqualTo(new Workpiece.Fresh());
  }

  @Test
  void anEventThatLacksAFieldIsRefusedByItsName() {
    assertThatThrownBy(() -> new Machined("m1", null)).hasMessageContaining("\"result\"");
    assertThatThrownBy(() -> new Packaged(" ")).hasMessageContaining("\"packager\"");
  }
}
