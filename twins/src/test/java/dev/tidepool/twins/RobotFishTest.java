package dev.tidepool.twins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.twins.Robot.Mission;
import dev.tidepool.twins.Robot.Position;
import dev.tidepool.twins.RobotEvent.Aborted;
import dev.tidepool.twins.RobotEvent.Assigned;
import dev.tidepool.twins.RobotEvent.Completed;
import dev.tidepool.twins.RobotEvent.Moved;
import org.junit.jupiter.api.Test;

class RobotFishTest {
  private final Story<Robot, RobotEvent> robot = new Story<>(new RobotFish());

  @Test
  void aBusyRobotKeepsItsMission() {
    robot.then(new Assigned("a", "dock")).then(new Moved(1, 2)).then(new Assigned("b", "store"));
    robot.then(new Completed("b")).then(new Aborted("b"));
    assertThat(robot.state()).isEqualTo(new Robot(new Position(1, 2), new Mission("a", "dock"), 0));
  }

  @Test
  void onlyACompletedMissionCounts() {
    robot.then(new Assigned("a", "dock")).then(new Aborted("a"));
    robot.then(new Assigned("b", "store")).then(new Completed("b")).then(new Completed("b"));
    assertThat(robot.state()).isEqualTo(new Robot(null, null, 1));
  }

  @Test
  void aPositionMustBeFinite() {
    assertThatThrownBy(() -> new Moved(Double.NaN, 0)).hasMessageContaining("finite");
  }
}
