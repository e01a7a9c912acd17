package dev.tidepool.benchmarks.peers;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.Behaviors;
import akka.persistence.typed.javadsl.EventHandler;
import com.typesafe.config.ConfigFactory;
import dev.tidepool.Observer;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.Watch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * An actor system whose entities persist to LevelDB. Its settings are in {@code akka-peer.conf}.
 */
public final class AkkaJournal implements AutoCloseable {
  public static final String NAME = "Akka Persistence";

  private static final Kind<Tally, Machined> TALLY = new Kind<>(Tally.EMPTY, Tally::plus);

  private final ActorSystem<Void> system;

  /** What entities fold. */
  public record Kind<S, E>(S empty, EventHandler<S, E> reducer) {}

  /** A running entity. */
  public record Entity<S, E>(ActorRef<FoldingEntity.Persist<S, E>> actor) {
    public CompletableFuture<S> persist(List<E> events) {
      var stored = new CompletableFuture<S>();
      actor.tell(new FoldingEntity.Persist<>(events, stored));
      return stored;
    }
  }

  private AkkaJournal(Path folder) {
    system =
        ActorSystem.create(
            Behaviors.empty(),
            "peer",
            ConfigFactory.parseMap(
                    Map.of("akka.persistence.journal.leveldb.dir", folder.toString()))
                .withFallback(ConfigFactory.load("akka-peer")));
  }

  /** Returns once the journal answers, so that opening it is no part of any figure. */
  public static AkkaJournal open(Path folder) throws InterruptedException, ExecutionException {
    var journal = new AkkaJournal(folder);
    var probe = new Watch();
    journal.spawn("probe", probe);
    probe.await(Tally.EMPTY);
    return journal;
  }

  public Entity<Tally, Machined> spawn(String id, Observer<Tally> observer) {
    return spawn(TALLY, id, observer);
  }

  /** The observer gets the recovered state, and the state after each write. */
  public <S, E> Entity<S, E> spawn(Kind<S, E> kind, String id, Observer<S> observer) {
    return new Entity<>(
        system.systemActorOf(new FoldingEntity<>(kind, id, observer), id, Props.empty()));
  }

  @Override
  public void close() {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }
}
