package dev.tidepool.runtime.actors;

import akka.actor.AbstractActor;
import akka.actor.ActorRef;
import akka.actor.Props;
import akka.persistence.Persistence;
import akka.persistence.SaveSnapshotFailure;
import akka.persistence.SaveSnapshotSuccess;
import akka.persistence.SnapshotProtocol;
import akka.persistence.SnapshotSelectionCriteria;
import akka.persistence.Snapshotter;
import com.typesafe.config.ConfigFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads and saves all of a node's snapshots through Akka Persistence. It does one at a time, since
 * the answer to a load does not say whose it is.
 */
final class SnapshotActor extends AbstractActor implements Snapshotter {
  private static final Logger LOG = LoggerFactory.getLogger(SnapshotActor.class);

  sealed interface Command {
    String persistenceId();
  }

  record Load(String persistenceId, CompletableFuture<Optional<byte[]>> reply) implements Command {}

  @SuppressWarnings("ArrayRecordComponent")
  record Save(String persistenceId, byte[] snapshot) implements Command {}

  private final ActorRef store;
  private final Deque<Command> queue = new ArrayDeque<>();

  private SnapshotActor(String pluginId) {
    store =
        Persistence.get(getContext().getSystem()).snapshotStoreFor(pluginId, ConfigFactory.empty());
  }

  static Props create(String pluginId) {
    return Props.create(SnapshotActor.class, () -> new SnapshotActor(pluginId));
  }

  @Override
  public Receive createReceive() {
    return receiveBuilder()
        .match(Command.class, this::onCommand)
        .match(SnapshotProtocol.LoadSnapshotResult.class, this::onLoaded)
        .match(SnapshotProtocol.LoadSnapshotFailed.class, failed -> onFailed(failed.cause()))
        .match(SaveSnapshotSuccess.class, saved -> finish(Optional.empty()))
        .match(SaveSnapshotFailure.class, failed -> onFailed(failed.cause()))
        .build();
  }

  @Override
  public ActorRef snapshotStore() {
    return store;
  }

  @Override
  public String snapshotterId() {
    return queue.element().persistenceId();
  }

  /** Always the same, so that each save replaces the one before. */
  @Override
  public long snapshotSequenceNr() {
    return 1;
  }

  private void onCommand(Command command) {
    queue.add(command);
    if (queue.size() == 1) startNext();
  }

  private void onLoaded(SnapshotProtocol.LoadSnapshotResult result) {
    Object snapshot = result.snapshot().isEmpty() ? null : result.snapshot().get().snapshot();
    finish(snapshot instanceof byte[] bytes ? Optional.of(bytes) : Optional.empty());
  }

  private void onFailed(Throwable cause) {
    LOG.warn("A twin does without its snapshot: {}", cause.getMessage());
    finish(Optional.empty());
  }

  private void finish(Optional<byte[]> loaded) {
    if (queue.remove() instanceof Load load) load.reply.complete(loaded);
    if (!queue.isEmpty()) startNext();
  }

  private void startNext() {
    if (queue.element() instanceof Save save) saveSnapshot(save.snapshot);
    else loadSnapshot(snapshotterId(), SnapshotSelectionCriteria.latest(), Long.MAX_VALUE);
  }
}
