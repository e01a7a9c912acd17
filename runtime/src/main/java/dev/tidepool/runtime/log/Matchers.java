package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;

/** Tests events against a selection, at a cost that does not grow with its alternatives. */
final class Matchers {
  private static final int FEW = 8;

  private Matchers() {}

  static Predicate<Metadata> of(Selection selection, Predicate<Metadata> isLocal) {
    if (!isWide(selection)) return event -> selection.matches(event, isLocal);
    if (selection instanceof Selection.Or or) return byTag(or.parts(), isLocal);
    List<Predicate<Metadata>> parts =
        ((Selection.And) selection).parts().stream().map(part -> of(part, isLocal)).toList();
    return event -> !anyGives(false, parts, event);
  }

  private static boolean isWide(Selection selection) {
    List<Selection> parts = List.of();
    if (selection instanceof Selection.And and) parts = and.parts();
    if (selection instanceof Selection.Or or) parts = or.parts();
    if (parts.size() > FEW) return true;
    for (Selection part : parts) {
      if (isWide(part)) return true;
    }
    return false;
  }

  /** Files each alternative under the tags that it needs, preferring those that few others use. */
  private static Predicate<Metadata> byTag(
      List<Selection> alternatives, Predicate<Metadata> isLocal) {
    var filed = new HashMap<String, List<Predicate<Metadata>>>();
    var untagged = new ArrayList<Predicate<Metadata>>();
    for (Selection alternative : alternatives) {
      Predicate<Metadata> matcher = of(alternative, isLocal);
      Cover cover = Cover.cheapest(alternative, tag -> filed.getOrDefault(tag, List.of()).size());
      if (cover.isEverything()) untagged.add(matcher);
      for (String tag : cover.terms()) {
        filed.computeIfAbsent(tag, unused -> new ArrayList<>(1)).add(matcher);
      }
    }
    return event -> {
      for (String tag : event.tags()) {
        if (anyGives(true, filed.getOrDefault(tag, List.of()), event)) return true;
      }
      return anyGives(true, untagged, event);
    };
  }

  private static boolean anyGives(
      boolean outcome, List<Predicate<Metadata>> matchers, Metadata event) {
    for (Predicate<Metadata> matcher : matchers) {
      if (matcher.test(event) == outcome) return true;
    }
    return false;
  }
}
