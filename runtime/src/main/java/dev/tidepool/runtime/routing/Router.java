package dev.tidepool.runtime.routing;

import dev.tidepool.Metadata;
import dev.tidepool.Selection;
import dev.tidepool.runtime.log.Cover;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.agrona.collections.Object2ObjectHashMap;

/** An index from tags to routes, so that a commit costs what it matches and not what exists. */
public final class Router {
  /** How many routes a 'tag:id' may have before a plain tag, which more events carry, is better. */
  private static final int PLAIN_TAG_COST = 16;

  private final Predicate<Metadata> isLocal;
  // Most tags name one entity, whose one twin then takes neither a collection nor a map's node.
  private final Map<String, Route> oneByTag = new Object2ObjectHashMap<>();
  private final Map<String, Set<Route>> othersByTag = new HashMap<>();
  private final Collection<Route> untagged = new LinkedHashSet<>();
  private volatile long routedEnd;

  public Router(Predicate<Metadata> isLocal, long logEnd) {
    this.isLocal = isLocal;
    this.routedEnd = logEnd;
  }

  /** The route hears of every commit that is not in a view of the log taken after this call. */
  public synchronized void add(Route route) {
    Cover cover = Cover.cheapest(route.selection, this::crowding);
    if (cover.isEverything()) untagged.add(route);
    for (String tag : cover.terms()) {
      if (oneByTag.putIfAbsent(tag, route) != null)
        othersByTag.computeIfAbsent(tag, unused -> new LinkedHashSet<>(2)).add(route);
    }
  }

  public synchronized void remove(Route route) {
    untagged.remove(route);
    unfile(route, route.selection);
  }

  /** It tries every tag, which spares each route a note of those that it is filed under. */
  private void unfile(Route route, Selection selection) {
    if (selection instanceof Selection.And and) and.parts().forEach(part -> unfile(route, part));
    if (selection instanceof Selection.Or or) or.parts().forEach(part -> unfile(route, part));
    if (selection instanceof Selection.Tagged tagged && !oneByTag.remove(tagged.tag(), route)) {
      othersByTag.computeIfPresent(
          tagged.tag(),
          (unused, routes) -> routes.remove(route) && routes.isEmpty() ? null : routes);
    }
  }

  /**
   * A position before which the route has nothing unread. The next match wakes it again, so it must
   * now read to the end of a view taken after this call.
   */
  public long takeFirstUnread(Route route) {
    // Read first: a commit that is visible but not yet routed has left no mark.
    long routed = routedEnd;
    return Math.min(routed, route.takeFirstUnread());
  }

  /** To be called by the log's writer. It reads the events only if there is a route. */
  public void committed(long firstPosition, List<StoredEvent> events) {
    var woken = new ArrayList<Route>();
    synchronized (this) {
      if (!oneByTag.isEmpty() || !othersByTag.isEmpty() || !untagged.isEmpty()) {
        long position = firstPosition;
        for (StoredEvent event : events) route(event.meta(), position++, woken);
      }
      routedEnd = firstPosition + events.size();
    }
    woken.forEach(Route::wake);
  }

  private void route(Metadata event, long position, List<Route> woken) {
    if (!untagged.isEmpty()) for (Route route : untagged) mark(route, event, position, woken);
    for (String tag : event.tags()) {
      Route one = oneByTag.get(tag);
      if (one != null) mark(one, event, position, woken);
      Set<Route> others = othersByTag.get(tag);
      if (others != null) for (Route route : others) mark(route, event, position, woken);
    }
  }

  private void mark(Route route, Metadata event, long position, List<Route> woken) {
    if (route.isAllRead() && route.selection.matches(event, isLocal) && route.markUnread(position))
      woken.add(route);
  }

  private long crowding(String tag) {
    long routes = othersByTag.getOrDefault(tag, Set.of()).size();
    return routes + (oneByTag.containsKey(tag) ? 1 : 0) + (tag.contains(":") ? 0 : PLAIN_TAG_COST);
  }
}
