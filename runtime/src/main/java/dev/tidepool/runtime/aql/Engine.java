package dev.tidepool.runtime.aql;

import dev.tidepool.AqlException;
import dev.tidepool.OffsetMap;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.runtime.aql.plan.AbortException;
import dev.tidepool.runtime.aql.plan.Direction;
import dev.tidepool.runtime.aql.plan.Scope;
import dev.tidepool.runtime.aql.syntax.Caller;
import dev.tidepool.runtime.aql.syntax.Feature;
import dev.tidepool.runtime.aql.syntax.ParsedQuery;
import dev.tidepool.runtime.aql.syntax.RecentQueries;
import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.delivery.Bookmark;
import dev.tidepool.runtime.delivery.Replies;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.Scan;
import dev.tidepool.runtime.routing.Router;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Runs AQL on one node. Get it from {@code Node.aql()}. Any thread may use it.
 *
 * <pre>{@code
 * Results results = node.aql().query(Request.of("FROM 'robot' LIMIT 3", appId).newestFirst());
 * for (Step step = results.next(); step != Step.Gap.ENDED; step = results.next()) {
 *   if (step instanceof Item item) item.writeTo(json);
 * }
 * }</pre>
 *
 * <p>Each method checks the whole request first and reads no event. It refuses with {@link
 * AqlException.Syntax} or {@link AqlException.BadArgument} (HTTP 400), {@link
 * AqlException.Unsupported} (418) or {@link AqlException.OverLimit} (400), and with an {@link
 * IllegalStateException} once the node is closed. A limit that is passed later gives an error
 * diagnostic, and so does the closing of the node.
 *
 * <p>Of the selected events that share an idempotency key, one is read, as in the {@link Pond}. A
 * text that starts with the line {@code PRAGMA repeats := keep} reads them all, as an export must.
 *
 * <p>A wake-up runs on the log writer's thread, so it must only pass the word on. It may come at
 * any time, even before the method returns or while {@link Results#next} runs, and one always
 * follows {@link Step.Gap#IDLE} when there is more to do, or when the node closes.
 */
public final class Engine {
  private static final Set<Feature> WHEN_LIVE = Set.of(Feature.LIMIT, Feature.AGGREGATE);

  private final EventLog log;
  private final Router router;
  private final Clock clock;
  private final Map<Execution, Runnable> wakeUps = new ConcurrentHashMap<>();
  private final RecentQueries recent = new RecentQueries();
  private volatile boolean closed;

  public Engine(EventLog log, Router router, Clock clock) {
    this.log = log;
    this.router = router;
    this.clock = clock;
  }

  /** The results, then the upper bound as {@link Item.Offsets}. It is never idle. */
  public Results query(Request request) {
    return query(request, EventLog::present);
  }

  /** The same, for a caller that ignores the offsets, which cost as much as there are streams. */
  public Results queryWithoutOffsets(Request request) {
    return query(request, source -> new EventLog.Present(source.view(), OffsetMap.EMPTY));
  }

  private Results query(Request request, Function<EventLog, EventLog.Present> presentOf) {
    ParsedQuery query = parse(request);
    EventLog source =
        query.pragma("events").map(events -> PrivateLog.of(events, clock)).orElse(log);
    OffsetMap upperBound = request.upperBound();
    if (upperBound != null) checkHeld(source, upperBound);
    EventLog.Present present = presentOf.apply(source);
    boolean keepsRepeats = keepsRepeats(query);
    Scope.Store store =
        (selection, descending, check) -> {
          LogView view = present.view().checking(check);
          Scan forwards = Scan.of(selection, Order.LOG);
          Scan scan = descending ? forwards.backwards() : forwards;
          return keepsRepeats
              ? view.read(scan, request.lowerBound(), upperBound)
              : view.readCounted(scan, request.lowerBound(), upperBound);
        };
    var execution = new Execution(() -> closed, query.features().contains(Feature.SUB_QUERY));
    Direction direction = request.descending() ? Direction.DESCENDING : Direction.ASCENDING;
    Scope scope = query.scope(execution.budget(), store, request.parameters());
    return execution.running(
        () -> query.plan().open(scope, direction),
        upperBound == null ? present.offsets() : upperBound);
  }

  /** The results of the stored events, {@link Item.Offsets}, and then those of each arrival. */
  public Results subscribe(Request request, Runnable wakeUp) {
    return follow(request, wakeUp, LiveEvents.Mode.AS_THEY_ARRIVE, WHEN_LIVE);
  }

  /** A subscription in strictly ascending order, which ends with {@link Item.TimeTravel}. */
  public Results subscribeMonotonic(Request request, Runnable wakeUp) {
    return new CaughtUpMarker(follow(request, wakeUp, LiveEvents.Mode.MONOTONIC, Set.of()));
  }

  /** Ends all that is running. */
  public void close() {
    closed = true;
    wakeUps.values().forEach(Runnable::run);
  }

  private Execution follow(
      Request request, Runnable wakeUp, LiveEvents.Mode mode, Set<Feature> supported) {
    ParsedQuery query = parse(request);
    for (Feature feature : query.features()) {
      if (supported.contains(feature)) continue;
      throw new AqlException.Unsupported(
          "%s cannot use %s. Run it as a query."
              .formatted(
                  mode == LiveEvents.Mode.MONOTONIC ? "A monotonic subscription" : "A subscription",
                  feature.phrase()));
    }
    var execution = new Execution(() -> closed, false);
    Scope scope = query.scope(execution.budget(), Scope.Store.EMPTY, request.parameters());
    Selection selection;
    try {
      selection = query.selection(scope);
    } catch (EvaluationException | AbortException e) {
      return execution.running(
          () -> {
            throw e;
          },
          OffsetMap.EMPTY);
    }
    var bookmark = new Bookmark(log, router, selection, wakeUp);
    wakeUps.put(execution, wakeUp);
    execution.onEnd(
        () -> {
          wakeUps.remove(execution);
          bookmark.remove();
        });
    return execution.running(
        () ->
            query
                .plan()
                .follow(
                    scope,
                    new LiveEvents(
                        bookmark,
                        scope,
                        selection,
                        request.lowerBound(),
                        mode,
                        keepsRepeats(query))),
        bookmark.startAtPresent());
  }

  private ParsedQuery parse(Request request) {
    if (closed) throw Replies.pondClosed();
    return recent.parse(
        request.text(),
        new Caller(request.appId(), OptionalLong.of(clock.wallMicros()), request.parameters()));
  }

  private static boolean keepsRepeats(ParsedQuery query) {
    return query.pragma("repeats").filter(pragma -> pragma.text().equals("keep")).isPresent();
  }

  private static void checkHeld(EventLog source, OffsetMap upperBound) {
    try {
      source.checkHeld(upperBound);
    } catch (IllegalArgumentException e) {
      throw new AqlException.BadArgument(String.valueOf(e.getMessage()));
    }
  }
}
