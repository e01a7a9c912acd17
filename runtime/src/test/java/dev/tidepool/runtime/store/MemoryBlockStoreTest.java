package dev.tidepool.runtime.store;

class MemoryBlockStoreTest extends BlockStoreContract {
  private final MemoryBlockStore disk = new MemoryBlockStore();

  @Override
  BlockStore open() {
    return disk;
  }
}
