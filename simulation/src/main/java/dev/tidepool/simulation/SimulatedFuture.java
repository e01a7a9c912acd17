package dev.tidepool.simulation;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waiting for it runs the simulation, on the thread that waits. So do the futures made from it. */
final class SimulatedFuture<T> extends CompletableFuture<T> {
  static final String NEVER_COMPLETED =
      "the future is still not complete. Its node may have lost power, or it waits for something that nobody does.";

  private final Timeline timeline;

  SimulatedFuture(Timeline timeline) {
    this.timeline = timeline;
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new SimulatedFuture<>(timeline);
  }

  /** Keeps {@code thenApplyAsync} and its like on the simulation's thread. */
  @Override
  public Executor defaultExecutor() {
    return task -> timeline.work(0, task);
  }

  @Override
  public T join() {
    timeline.await(this::isDone, NEVER_COMPLETED);
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    timeline.await(this::isDone, NEVER_COMPLETED);
    return super.get();
  }

  /** The timeout is in simulated time. */
  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long nanos = Math.min(unit.toNanos(timeout), Long.MAX_VALUE - timeline.nowNanos());
    if (!timeline.runUntil(this::isDone, nanos)) throw new TimeoutException();
    return super.get();
  }
}
