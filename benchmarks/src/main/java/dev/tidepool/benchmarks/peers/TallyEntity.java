package dev.tidepool.benchmarks.peers;

import akka.persistence.typed.PersistenceId;
import akka.persistence.typed.RecoveryCompleted;
import akka.persistence.typed.javadsl.CommandHandler;
import akka.persistence.typed.javadsl.EventHandler;
import akka.persistence.typed.javadsl.EventSourcedBehavior;
import akka.persistence.typed.javadsl.SignalHandler;
import dev.tidepool.Observer;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Akka's counterpart of a twin. */
final class TallyEntity extends EventSourcedBehavior<TallyEntity.Persist, Machined, Tally> {
  /** The events are written together, with one sync. */
  record Persist(List<Machined> events, CompletableFuture<Tally> stored) {}

  private final Observer<Tally> observer;

  TallyEntity(String id, Observer<Tally> observer) {
    super(PersistenceId.ofUniqueId(id));
    this.observer = observer;
  }

  @Override
  public Tally emptyState() {
    return Tally.EMPTY;
  }

  @Override
  public CommandHandler<Persist, Machined, Tally> commandHandler() {
    return (state, command) ->
        Effect()
            .persist(command.events())
            .thenRun(
                (Tally after) -> {
                  observer.onState(after);
                  command.stored().complete(after);
                });
  }

  @Override
  public EventHandler<Tally, Machined> eventHandler() {
    return Tally::plus;
  }

  @Override
  public SignalHandler<Tally> signalHandler() {
    return newSignalHandlerBuilder()
        .onSignal(RecoveryCompleted.instance(), observer::onState)
        .build();
  }
}
