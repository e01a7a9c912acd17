package dev.tidepool.twins;

import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.Tag;
import dev.tidepool.Where;
import java.util.List;

/**
 * Collects a case's steps in the order of their recorded times. Steps of the same time stay in log
 * order, which is the same on every node, and a step that repeats another is a step of its own.
 */
public final class CaseFish implements Fish<Case, CaseEvent> {
  public static final Tag<CaseEvent> CASE = Tag.of("case", CaseEvent.class);

  @Override
  public FishType type() {
    return FishType.of("case", 1);
  }

  @Override
  public Where<CaseEvent> where(String id) {
    return CASE.withId(id);
  }

  @Override
  public Case initialState(String id) {
    return new Case(List.of());
  }

  @Override
  public Case onEvent(Case state, CaseEvent event, Metadata meta) {
    if (!(event instanceof CaseEvent.Performed done)) return state;
    var step = new Case.Step(done.activity(), done.device(), done.time());
    return new Case(Route.of(state.route()).with(step));
  }
}
