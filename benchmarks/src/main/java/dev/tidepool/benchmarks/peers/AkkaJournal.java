package dev.tidepool.benchmarks.peers;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.Behaviors;
import com.typesafe.config.ConfigFactory;
import dev.tidepool.Observer;
import dev.tidepool.benchmarks.factory.Batches;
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

  private final ActorSystem<Void> system;

  /** A running entity. */
  public record Entity(ActorRef<TallyEntity.Persist> actor) {
    public CompletableFuture<Tally> persist(List<Machined> events) {
      var stored = new CompletableFuture<Tally>();
      actor.tell(new TallyEntity.Persist(events, stored));
      return stored;
    }

    public void persistInBatches(List<Machined> events)
        throws InterruptedException, ExecutionException {
      Batches.write(events, this::persist);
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

  /** The observer gets the recovered state, and the state after each write. */
  public Entity spawn(String id, Observer<Tally> observer) {
    return new Entity(system.systemActorOf(new TallyEntity(id, observer), id, Props.empty()));
  }

  @Override
  public void close() {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }
}
