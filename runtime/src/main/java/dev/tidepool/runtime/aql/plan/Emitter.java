package dev.tidepool.runtime.aql.plan;

import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.aql.value.Traced;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** Gives the values of elements one at a time, and a warning for each element that fails. */
final class Emitter implements Pipe {
  private final Iterator<Element> elements;
  private final Signal.Row row;
  private final long heldBefore;
  private Iterator<Traced> spread = Collections.emptyIterator();
  private long heldWithSpread;

  Emitter(List<Element> elements, Signal.Row row) {
    this.elements = elements.iterator();
    this.row = row;
    heldBefore = row.budget().held();
  }

  @Override
  public Signal next() {
    Budget budget = row.budget();
    budget.spend(1);
    while (!spread.hasNext()) {
      budget.releaseTo(heldBefore);
      if (!elements.hasNext()) return Signal.Mark.END;
      Element element = elements.next();
      try {
        if (!element.isSpread()) return row.with(element.expression().evaluate(row));
        spread = element.expression().spread(row).iterator();
        heldWithSpread = budget.held();
      } catch (EvaluationException e) {
        return new Signal.Warning(e.problem());
      }
    }
    budget.releaseTo(heldWithSpread);
    return row.with(spread.next());
  }
}
