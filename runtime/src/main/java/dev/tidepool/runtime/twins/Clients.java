package dev.tidepool.runtime.twins;

import dev.tidepool.TwinFailedException;
import dev.tidepool.runtime.delivery.Replies;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Everyone who waits on one twin. They are kept here and not in its mailbox, so that they can be
 * failed even while the twin hangs, and so that it never falls asleep on one of them.
 */
final class Clients<S> extends Followers<S> {
  // Most twins have no request open, and there may be millions of twins.
  private @Nullable Deque<Question<S, ?>> questions;
  private @Nullable Deque<CommandRequest<S>> commands;

  private @Nullable TwinFailedException hang;
  private boolean used = true;
  private boolean listed;
  private boolean retired;

  /** Returns false if the twin has retired, and another must be woken. */
  synchronized boolean touch() {
    used = true;
    return !retired;
  }

  synchronized boolean add(Request<S, ?> request) {
    if (!touch()) return false;
    if (hang != null) {
      request.fail(hang);
      return true;
    }
    request.joinQueue(this);

    return true;
  }

  synchronized void enqueue(Question<S, ?> question) {
    questions = with(questions, question);
  }

  synchronized void enqueue(CommandRequest<S> command) {
    commands = with(commands, command);
  }

  synchronized boolean add(Follower<S> follower) {
    if (!touch()) return false;
    link(follower);
    if (hang != null) follower.showFailure(hang);
    return true;
  }

  synchronized void remove(Follower<S> follower) {
    used = true;
    unlink(follower);
  }

  synchronized void remove(Request<S, ?> request) {
    if (request instanceof Question && questions != null) questions.remove(request);
    else if (commands != null) commands.remove(request);
    if (questions != null && questions.isEmpty()) questions = null;
    if (commands != null && commands.isEmpty()) commands = null;
  }

  synchronized @Nullable Question<S, ?> nextQuestion(long position) {
    return due(questions, position);
  }

  synchronized @Nullable CommandRequest<S> nextCommand(long position) {
    return due(commands, position);
  }

  synchronized boolean isAnyUrgent() {
    return commands != null
        || (questions != null && questions.stream().anyMatch(Question::isUrgent));
  }

  /** Until {@link #unhang}, every request fails at once. */
  synchronized void hang(TwinFailedException failure) {
    hang = failure;
    fail(failure);
  }

  synchronized void unhang() {
    hang = null;
  }

  synchronized void fail(TwinFailedException failure) {
    failRequests(failure);
    forEachFollower(follower -> follower.showFailure(failure));
  }

  /** Retires if nobody waits, and nobody has come since the last call or that is not to matter. */
  synchronized boolean retireIfIdle(boolean evenIfUsed) {
    boolean idle =
        !retired
            && (evenIfUsed || !used)
            && questions == null
            && commands == null
            && !hasFollowers()
            && hang == null;
    used = false;
    retired |= idle;
    return idle;
  }

  /** Returns whether it was not among the {@link Idlers} yet, and now belongs there. */
  synchronized boolean enlistAsIdler() {
    if (listed || retired || hasFollowers()) return false;
    listed = true;
    return true;
  }

  synchronized void delistAsIdler() {
    listed = false;
  }

  /** Returns whether the twin hangs. */
  boolean close() {
    synchronized (this) {
      retired = true;
    }
    // Followers first, so that they end as closed and not with the errors of their requests.
    forEachFollower(Follower::close);
    synchronized (this) {
      if (questions != null || commands != null) failRequests(Replies.pondClosed());
      return hang != null;
    }
  }

  private void failRequests(Throwable error) {
    if (questions != null) questions.forEach(request -> request.fail(error));
    if (commands != null) commands.forEach(request -> request.fail(error));
    questions = null;
    commands = null;
  }

  private static <R> Deque<R> with(@Nullable Deque<R> queue, R request) {
    Deque<R> longer = queue == null ? new ArrayDeque<>(1) : queue;
    longer.add(request);
    return longer;
  }

  private static <R extends Request<?, ?>> @Nullable R due(
      @Nullable Deque<R> queue, long position) {
    R first = queue == null ? null : queue.peek();
    return first != null && first.position <= position ? first : null;
  }
}
