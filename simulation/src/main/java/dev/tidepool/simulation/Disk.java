package dev.tidepool.simulation;

import dev.tidepool.runtime.store.BlockStore;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.util.HashMap;
import java.util.Map;

/** All that a device keeps while it is off. A copy serves as a backup. */
public final class Disk {
  final MemoryBlockStore log = new MemoryBlockStore();
  final Map<String, byte[]> snapshots = new HashMap<>();

  Disk() {}

  /** Of what has been synced. */
  Disk copy() {
    var copy = new Disk();
    for (BlockStore.Shelf shelf : BlockStore.Shelf.values())
      log.forEach(shelf, (key, block) -> copy.log.put(shelf, key, block));
    copy.log.sync();
    copy.snapshots.putAll(snapshots);
    return copy;
  }
}
