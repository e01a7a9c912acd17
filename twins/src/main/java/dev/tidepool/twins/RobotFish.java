package dev.tidepool.twins;

import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.Tag;
import dev.tidepool.Where;

/**
 * A robot takes one mission at a time. If two cut-off dispatchers each give it one, the earlier
 * holds once they meet, and the other learns from its twin's time travel that it was undone.
 */
public final class RobotFish implements Fish<Robot, RobotEvent> {
  public static final Tag<RobotEvent> ROBOT = Tag.of("robot", RobotEvent.class);

  @Override
  public FishType type() {
    return FishType.of("robot", 1);
  }

  @Override
  public Where<RobotEvent> where(String id) {
    return ROBOT.withId(id);
  }

  @Override
  public Robot initialState(String id) {
    return new Robot(null, null, 0);
  }

  @Override
  public Robot onEvent(Robot robot, RobotEvent event, Metadata meta) {
    if (event instanceof RobotEvent.Moved to) {
      return new Robot(new Robot.Position(to.x(), to.y()), robot.mission(), robot.completed());
    }
    if (event instanceof RobotEvent.Assigned order && robot.mission() == null) {
      var mission = new Robot.Mission(order.mission(), order.destination());
      return new Robot(robot.position(), mission, robot.completed());
    }
    if (event instanceof RobotEvent.Completed done && robot.isOn(done.mission())) {
      return new Robot(robot.position(), null, robot.completed() + 1);
    }
    if (event instanceof RobotEvent.Aborted given && robot.isOn(given.mission())) {
      return new Robot(robot.position(), null, robot.completed());
    }
    return robot;
  }
}
