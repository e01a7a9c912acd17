package dev.tidepool.benchmarks.factory;

import dev.tidepool.NewEvent;
import dev.tidepool.Tag;

/** On the wire: {@code {"type":"machined","machine":"m7","workpiece":"w4711",...}}. */
public sealed interface FactoryEvent {
  Tag<FactoryEvent> WORKPIECE = Tag.of("workpiece", FactoryEvent.class);
  Tag<FactoryEvent> MACHINE = Tag.of("machine", FactoryEvent.class);

  record Machined(String machine, String workpiece, String result, int cycleMs, double spindle)
      implements FactoryEvent {

    /** With the tags {@code workpiece}, {@code workpiece:<id>} and {@code machine:<id>}. */
    public NewEvent tagged() {
      return WORKPIECE.withId(workpiece).and(MACHINE.id(machine)).event(this);
    }
  }
}
