package dev.tidepool;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One running instance of a fish. It never shows a state from the middle of a replay. While its
 * reducer is failing, requests for its state fail with a {@link TwinFailedException}.
 */
public interface Twin<S> {
  String id();

  /** The fold of all that the node held when it was asked, or of more. */
  CompletableFuture<S> state();

  /**
   * The fold of the selected events below the {@link Horizon}, as that stood when it was asked or
   * later. No time travel undoes it, short of a {@link HorizonBreak}. A reducer that throws on a
   * later event does not fail it.
   */
  CompletableFuture<S> settledState();

  /** The state just after the given event, by today's history. The twin need not select it. */
  CompletableFuture<S> stateAt(Metadata event);

  /** The current state with its counts. It also answers for a twin whose reducer threw. */
  CompletableFuture<TwinStatus<S>> status();

  /**
   * Gives the observer the current state, and then each different one. A slow observer misses
   * states in between, and always ends on the latest.
   */
  Subscription observe(Observer<? super S> observer);

  /**
   * Like {@link #observe}, for the {@link #settledState}. To act on every settled event, also
   * across restarts, use a durable consumer.
   */
  Subscription observeSettled(Observer<? super S> observer);

  /**
   * Reports each time travel from now on, so that an app can make up for what it did on a state
   * that no longer holds. A listener more than 1,024 reports behind gets the rest as one net
   * report.
   */
  Subscription onTimeTravel(Consumer<? super TimeTravel<S>> listener);

  /**
   * Lets the command decide on the current state, and publishes its events as one batch. Commands
   * on one twin run one at a time on a node, and each sees the events of those before it. The
   * future fails if the command throws.
   */
  CompletableFuture<List<Metadata>> run(Command<S> command);

  /**
   * Runs the command on the current state and again on each new one, until it is cancelled or
   * throws. Its events should lead to a state in which it has nothing more to say.
   */
  Subscription keepRunning(Command<S> command);
}
