package dev.tidepool.runtime.actors;

import akka.actor.ActorRef;
import akka.actor.ExtendedActorSystem;
import akka.actor.PoisonPill;
import dev.tidepool.runtime.host.SnapshotStore;
import dev.tidepool.runtime.store.SnapshotFile;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A node's snapshots, through Akka Persistence. That starts only when a twin first needs it. */
final class AkkaSnapshots implements SnapshotStore {
  private final ExtendedActorSystem system;
  private final String pond;
  private final String dispatcher;
  private final SnapshotFile file;
  private @Nullable ActorRef actor;

  AkkaSnapshots(
      ExtendedActorSystem system,
      String pond,
      String dispatcher,
      SnapshotFile file,
      Executor executor) {
    this.system = system;
    this.pond = pond;
    this.dispatcher = dispatcher;
    this.file = file;
    SnapshotFiles.of(system).attach(pond, file, executor);
  }

  @Override
  public CompletableFuture<Optional<byte[]>> load(String key) {
    var reply = new CompletableFuture<Optional<byte[]>>();
    actor()
        .tell(
            new SnapshotActor.Load(SnapshotFiles.persistenceId(pond, key), reply),
            ActorRef.noSender());
    return reply;
  }

  @Override
  public void save(String key, byte[] snapshot) {
    actor()
        .tell(
            new SnapshotActor.Save(SnapshotFiles.persistenceId(pond, key), snapshot),
            ActorRef.noSender());
  }

  /** Completes when the saves so far are done, since a load waits its turn behind them. */
  synchronized CompletableFuture<?> flush() {
    return actor == null ? CompletableFuture.completedFuture(true) : load("");
  }

  synchronized void close() {
    if (actor != null) actor.tell(PoisonPill.getInstance(), ActorRef.noSender());
    SnapshotFiles.of(system).detach(pond);
    file.close();
  }

  private synchronized ActorRef actor() {
    if (actor == null) {
      actor =
          system.systemActorOf(
              SnapshotActor.create(SqliteSnapshotPlugin.ID).withDispatcher(dispatcher),
              pond + "-snapshots");
    }
    return actor;
  }
}
