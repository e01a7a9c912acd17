package dev.tidepool.runtime.twins;

import static java.util.Objects.requireNonNull;

import dev.tidepool.TimeTravel;
import dev.tidepool.TwinFailedException;
import dev.tidepool.runtime.delivery.Replies;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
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
  private volatile boolean twinIsFailing;
  private @Nullable Span current;
  private @Nullable CompletableFuture<TimeTravel<S>> asked;

  TravelReports(LiveTwin<S, ?> twin, Consumer<? super TimeTravel<S>> listener) {
    super(twin);
    this.listener = requireNonNull(listener);
  }

  @Override
  void show(S state) {
    if (!twinIsFailing) return;
    twinIsFailing = false;
    signal();
  }

  @Override
  void showFailure(TwinFailedException failure) {
    twinIsFailing = true;
  }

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
      if (!asked.isCompletedExceptionally()) report(asked.join());
      asked = null;
    }
    if (current == null) current = nextSpan();
    Span span = current;
    if (span == null || twinIsFailing) return;
    var question =
        new Question<S, TimeTravel<S>>(
            host,
            span.to,
            false,
            (timeline, log, pulse) -> timeline.explain(log, span.from, span.to, pulse));
    asked = question.reply();
    Replies.when(asked, report -> signal(), this::failed);
    twin.admitForFollower(question);
  }

  private void report(TimeTravel<S> travel) {
    current = null;
    Showing.safely(() -> listener.accept(travel));
  }

  /** A twin that hangs fails all its requests. This one is made again when it has recovered. */
  private void failed(Throwable error) {
    if (error.getCause() instanceof TimeoutException) signal();
    else fail(error);
  }

  private synchronized @Nullable Span nextSpan() {
    return waiting.poll();
  }
}
