package dev.tidepool.runtime.twins;

import static java.util.Objects.requireNonNull;

import dev.tidepool.TimeTravel;
import dev.tidepool.runtime.delivery.Replies;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reports a twin's time travels to one listener. Only two positions of the log are kept for each,
 * and the report is worked out from them when the listener is ready for it.
 */
final class TravelReports<S> extends Follower<S> {
  private static final int MAX_WAITING = 1_024;

  private record Span(long from, long to) {}

  private final Consumer<? super TimeTravel<S>> listener;
  private final Deque<Span> waiting = new ArrayDeque<>(1);
  private @Nullable CompletableFuture<TimeTravel<S>> asked;

  TravelReports(LiveTwin<S, ?> twin, Consumer<? super TimeTravel<S>> listener) {
    super(twin);
    this.listener = requireNonNull(listener);
  }

  @Override
  void show(S state) {}

  @Override
  void travelled(long from, long to) {
    synchronized (this) {
      waiting.add(new Span(waiting.size() < MAX_WAITING ? from : waiting.removeLast().from, to));
    }
    signal();
  }

  @Override
  protected void takeTurn() {
    if (asked != null) {
      if (!asked.isDone()) return;
      listener.accept(asked.join());
      asked = null;
    }
    Span span = nextSpan();
    if (span == null) return;
    var question =
        new Question<S, TimeTravel<S>>(
            host,
            span.to,
            false,
            (timeline, log, pulse) -> timeline.explain(log, span.from, span.to, pulse));
    asked = question.reply();
    Replies.when(asked, report -> signal(), this::fail);
    twin.admitForFollower(question);
  }

  private synchronized @Nullable Span nextSpan() {
    return waiting.poll();
  }
}
