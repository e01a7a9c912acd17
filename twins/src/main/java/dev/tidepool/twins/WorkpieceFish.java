package dev.tidepool.twins;

import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.Tag;
import dev.tidepool.Where;

/**
 * A workpiece is machined once, and packaged once if it came out good. Any other event is ignored,
 * so a {@code packaged} does nothing until the {@code machined} before it has arrived.
 */
public final class WorkpieceFish implements Fish<Workpiece, WorkpieceEvent> {
  public static final Tag<WorkpieceEvent> WORKPIECE = Tag.of("workpiece", WorkpieceEvent.class);

  @Override
  public FishType type() {
    return FishType.of("workpiece", 1);
  }

  @Override
  public Where<WorkpieceEvent> where(String id) {
    return WORKPIECE.withId(id);
  }

  @Override
  public Workpiece initialState(String id) {
    return new Workpiece.Fresh();
  }

  @Override
  public Workpiece onEvent(Workpiece state, WorkpieceEvent event, Metadata meta) {
    if (state instanceof Workpiece.Fresh && event instanceof WorkpieceEvent.Machined machined) {
      return switch (machined.result()) {
        case GOOD -> new Workpiece.Machined(machined.machine());
        case SCRAP -> new Workpiece.Scrapped(machined.machine());
      };
    }
    if (state instanceof Workpiece.Machined machined
        && event instanceof WorkpieceEvent.Packaged packaged) {
      return new Workpiece.Packaged(machined.machine(), packaged.packager());
    }
    return state;
  }
}
