package dev.tidepool.runtime.actors;

import akka.actor.AbstractExtensionId;
import akka.actor.ActorSystem;
import akka.actor.ExtendedActorSystem;
import akka.actor.Extension;
import dev.tidepool.runtime.store.SnapshotFile;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;

/**
 * The snapshot files of the ponds in one actor system. Akka keeps a plugin for as long as the
 * system lives, so there is one for all ponds, and a persistence id begins with its pond's name.
 */
final class SnapshotFiles implements Extension {
  private static final char SEPARATOR = '|';
  private static final AbstractExtensionId<SnapshotFiles> ID =
      new AbstractExtensionId<>() {
        @Override
        public SnapshotFiles createExtension(ExtendedActorSystem system) {
          return new SnapshotFiles();
        }
      };

  private record Attached(SnapshotFile file, Executor executor) {}

  private final Map<String, Attached> byPond = new ConcurrentHashMap<>();

  static SnapshotFiles of(ActorSystem system) {
    return ID.get(system);
  }

  static String persistenceId(String pond, String key) {
    return pond + SEPARATOR + key;
  }

  void attach(String pond, SnapshotFile file, Executor executor) {
    byPond.put(pond, new Attached(file, executor));
  }

  void detach(String pond) {
    byPond.remove(pond);
  }

  /** Does the work on the threads of the id's pond, with its file and the id's key in that file. */
  <T> CompletableFuture<T> use(String persistenceId, BiFunction<SnapshotFile, String, T> work) {
    int end = persistenceId.indexOf(SEPARATOR);
    Attached pond = end < 0 ? null : byPond.get(persistenceId.substring(0, end));
    if (pond == null)
      return CompletableFuture.failedFuture(
          new IllegalStateException("No open pond keeps snapshots for " + persistenceId));
    return CompletableFuture.supplyAsync(
        () -> work.apply(pond.file, persistenceId.substring(end + 1)), pond.executor);
  }
}
