package dev.tidepool.benchmarks.peers;

import akka.persistence.typed.PersistenceId;
import akka.persistence.typed.RecoveryCompleted;
import akka.persistence.typed.javadsl.CommandHandler;
import akka.persistence.typed.javadsl.EventHandler;
import akka.persistence.typed.javadsl.EventSourcedBehavior;
import akka.persistence.typed.javadsl.SignalHandler;
import dev.tidepool.Observer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Akka's counterpart of a twin. */
final class FoldingEntity<S, E> extends EventSourcedBehavior<FoldingEntity.Persist<S, E>, E, S> {
  /** The events are written together, with one sync. */
  record Persist<S, E>(List<E> events, CompletableFuture<S> stored) {}

  private final AkkaJournal.Kind<S, E> kind;
  private final Observer<S> observer;

  FoldingEntity(AkkaJournal.Kind<S, E> kind, String id, Observer<S> observer) {
    super(PersistenceId.ofUniqueId(id));
    this.kind = kind;
    this.observer = observer;
  }

  @Override
  public S emptyState() {
    return kind.empty();
  }

  @Override
  public CommandHandler<Persist<S, E>, E, S> commandHandler() {
    return (state, command) ->
        Effect()
            .persist(command.events())
            .thenRun(
                (S after) -> {
                  observer.onState(after);
                  command.stored().complete(after);
                });
  }

  @Override
  public EventHandler<S, E> eventHandler() {
    return kind.reducer();
  }

  @Override
  public SignalHandler<S> signalHandler() {
    return newSignalHandlerBuilder()
        .onSignal(RecoveryCompleted.instance(), observer::onState)
        .build();
  }
}
