package dev.tidepool.runtime.routing;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.log.Cover;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** An index from tags to routes, so that a commit costs what it matches and not what exists. */
public final class Router implements LogWriter.Listener {
  /** How many routes a 'tag:id' may have before a plain tag, which more events carry, is better. */
  private static final int PLAIN_TAG_COST = 16;

  private static final int FEW = 8;

  private final Predicate<Metadata> isLocal;
  private final Map<String, Collection<Route>> byTag = new HashMap<>();
  private final Collection<Route> untagged = new LinkedHashSet<>();
  private volatile long routedEnd;

  public Router(Predicate<Metadata> isLocal, long logEnd) {
    this.isLocal = isLocal;
    this.routedEnd = logEnd;
  }

  /** The route hears of every commit that is not in a view of the log taken after this call. */
  public synchronized void add(Route route) {
    Cover cover = Cover.cheapest(route.selection, this::crowding);
    route.cover = cover;
    if (cover.isEverything()) untagged.add(route);
    for (String tag : cover.terms()) {
      Collection<Route> routes = byTag.computeIfAbsent(tag, unused -> new ArrayList<>(1));
      routes.add(route);
      // A list is smaller, but too slow to remove from once many share the tag.
      if (routes instanceof List && routes.size() > FEW)
        byTag.put(tag, new LinkedHashSet<>(routes));
    }
  }

  public synchronized void remove(Route route) {
    Cover cover = route.cover;
    if (cover == null) return;
    route.cover = null;
    if (cover.isEverything()) untagged.remove(route);
    for (String tag : cover.terms()) {
      byTag.computeIfPresent(
          tag, (unused, routes) -> routes.remove(route) && routes.isEmpty() ? null : routes);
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

  @Override
  public void committed(long firstPosition, List<StoredEvent> events) {
    var woken = new ArrayList<Route>();
    synchronized (this) {
      if (!byTag.isEmpty() || !untagged.isEmpty()) {
        long position = firstPosition;
        for (StoredEvent event : events) route(event.meta(), position++, woken);
      }
      routedEnd = firstPosition + events.size();
    }
    woken.forEach(Route::wake);
  }

  private void route(Metadata event, long position, List<Route> woken) {
    if (!untagged.isEmpty()) mark(untagged, event, position, woken);
    for (String tag : event.tags()) {
      Collection<Route> routes = byTag.get(tag);
      if (routes != null) mark(routes, event, position, woken);
    }
  }

  private void mark(Collection<Route> routes, Metadata event, long position, List<Route> woken) {
    for (Route route : routes) {
      if (route.isAllRead()
          && route.selection.matches(event, isLocal)
          && route.markUnread(position)) woken.add(route);
    }
  }

  private long crowding(String tag) {
    return byTag.getOrDefault(tag, List.of()).size() + (tag.contains(":") ? 0L : PLAIN_TAG_COST);
  }
}
