package dev.tidepool.runtime.log;

import dev.tidepool.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * Terms of which every selected event has at least one. An index finds the candidates by them, and
 * the selection then has the last word, so an index need know nothing of "and" and "or".
 *
 * @param cost what reading by these terms costs, as the index that chose them counts it
 */
public record Cover(Set<String> terms, long cost) {
  /** No term narrows the selection. */
  static final Cover EVERYTHING = new Cover(Set.of(), Long.MAX_VALUE);

  public static Cover cheapest(Selection selection, ToLongFunction<String> costOf) {
    if (selection instanceof Selection.Tagged tagged) return of(tagged.tag(), costOf);
    if (selection instanceof Selection.And and) return cheapestPart(and.parts(), costOf);
    if (selection instanceof Selection.Or or) return union(or.parts(), costOf);
    return EVERYTHING;
  }

  static Cover of(String term, ToLongFunction<String> costOf) {
    return new Cover(Set.of(term), costOf.applyAsLong(term));
  }

  public boolean isEverything() {
    return cost == Long.MAX_VALUE;
  }

  private static Cover cheapestPart(List<Selection> parts, ToLongFunction<String> costOf) {
    Cover best = EVERYTHING;
    for (Selection part : parts) {
      Cover cover = cheapest(part, costOf);
      // A tie goes to the later part, since a tag comes before its rarer 'tag:id'.
      if (cover.cost <= best.cost) best = cover;
    }
    return best;
  }

  private static Cover union(List<Selection> parts, ToLongFunction<String> costOf) {
    var terms = new ArrayList<String>();
    long cost = 0;
    for (Selection part : parts) {
      Cover cover = cheapest(part, costOf);
      if (cover.isEverything()) return EVERYTHING;
      terms.addAll(cover.terms);
      cost += cover.cost;
    }
    return new Cover(Set.copyOf(terms), cost);
  }
}
