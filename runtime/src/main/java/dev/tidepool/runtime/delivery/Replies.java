package dev.tidepool.runtime.delivery;

import dev.tidepool.runtime.host.Host;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** Completes users' futures. Whatever they chained to one runs as a callback of its own. */
public final class Replies {
  private Replies() {}

  public static <T> void succeed(Host host, CompletableFuture<T> reply, T value) {
    host.callbacks().execute(() -> reply.complete(value));
  }

  public static void fail(Host host, CompletableFuture<?> reply, Throwable error) {
    host.callbacks().execute(() -> reply.completeExceptionally(error));
  }

  /** A future for a user that follows one of the runtime's own. */
  public static <A, T> CompletableFuture<T> following(
      Host host, CompletableFuture<A> source, Function<A, T> convert) {
    CompletableFuture<T> reply = host.newFuture();
    when(
        source,
        value -> succeed(host, reply, convert.apply(value)),
        error -> fail(host, reply, error));
    return reply;
  }

  /** Runs one of two short actions on the thread that completes the future. */
  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
  public static <T> void when(
      CompletableFuture<T> future, Consumer<T> onSuccess, Consumer<Throwable> onFailure) {
    future.whenComplete(
        (value, error) -> {
          if (error == null) onSuccess.accept(value);
          else onFailure.accept(error);
        });
  }

  public static IllegalStateException pondClosed() {
    return new IllegalStateException("The pond is closed.");
  }
}
