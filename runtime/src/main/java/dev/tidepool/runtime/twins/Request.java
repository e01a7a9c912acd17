package dev.tidepool.runtime.twins;

import dev.tidepool.runtime.delivery.Replies;
import dev.tidepool.runtime.host.Host;
import java.util.concurrent.CompletableFuture;

/** Something asked of a twin once, and answered when it has folded the log up to a position. */
abstract sealed class Request<S, T> permits Question, CommandRequest {
  private final Host host;
  private final CompletableFuture<T> reply;
  final long position;
  private boolean settled;

  Request(Host host, long position) {
    this.host = host;
    this.position = position;
    reply = host.newFuture();
  }

  abstract void joinQueue(Clients<S> clients);

  final CompletableFuture<T> reply() {
    return reply;
  }

  final void succeed(T value) {
    if (settle()) Replies.succeed(host, reply, value);
  }

  final void fail(Throwable error) {
    if (settle()) Replies.fail(host, reply, error);
  }

  /** Whether it has had its reply, or its caller has cancelled it. */
  final synchronized boolean isAbandoned() {
    return settled || reply.isDone();
  }

  private synchronized boolean settle() {
    boolean first = !settled;
    settled = true;
    return first;
  }
}
