package dev.tidepool.runtime.actors;

import akka.persistence.SelectedSnapshot;
import akka.persistence.SnapshotMetadata;
import akka.persistence.SnapshotSelectionCriteria;
import akka.persistence.snapshot.japi.SnapshotStore;
import dev.tidepool.runtime.store.SnapshotFile;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import scala.concurrent.Future;
import scala.jdk.javaapi.FutureConverters;

/**
 * Akka Persistence's snapshot store on a pond's {@link SnapshotFile}. Snapshots are byte arrays.
 */
public final class SqliteSnapshotPlugin extends SnapshotStore {
  static final String ID = "tidepool.snapshots";

  @Override
  public Future<Optional<SelectedSnapshot>> doLoadAsync(
      String persistenceId, SnapshotSelectionCriteria criteria) {
    return use(
        persistenceId,
        (file, key) ->
            file.newest(rangeOf(key, criteria))
                .map(
                    row ->
                        SelectedSnapshot.create(
                            new SnapshotMetadata(persistenceId, row.sequence(), row.timeMillis()),
                            row.snapshot())));
  }

  @Override
  public Future<Void> doSaveAsync(SnapshotMetadata metadata, Object snapshot) {
    return change(
        metadata.persistenceId(),
        (file, key) ->
            file.put(
                key,
                new SnapshotFile.Row(
                    metadata.sequenceNr(), metadata.timestamp(), (byte[]) snapshot)));
  }

  @Override
  public Future<Void> doDeleteAsync(SnapshotMetadata metadata) {
    long sequence = metadata.sequenceNr();
    return doDeleteAsync(
        metadata.persistenceId(),
        new SnapshotSelectionCriteria(sequence, Long.MAX_VALUE, sequence, 0));
  }

  @Override
  public Future<Void> doDeleteAsync(String persistenceId, SnapshotSelectionCriteria criteria) {
    return change(persistenceId, (file, key) -> file.delete(rangeOf(key, criteria)));
  }

  private Future<Void> change(String persistenceId, BiConsumer<SnapshotFile, String> work) {
    return use(
        persistenceId,
        (file, key) -> {
          work.accept(file, key);
          return null;
        });
  }

  private <T> Future<T> use(String persistenceId, BiFunction<SnapshotFile, String, T> work) {
    return FutureConverters.asScala(SnapshotFiles.of(context().system()).use(persistenceId, work));
  }

  private static SnapshotFile.Range rangeOf(String key, SnapshotSelectionCriteria criteria) {
    return new SnapshotFile.Range(
        key,
        criteria.minSequenceNr(),
        criteria.maxSequenceNr(),
        criteria.minTimestamp(),
        criteria.maxTimestamp());
  }
}
