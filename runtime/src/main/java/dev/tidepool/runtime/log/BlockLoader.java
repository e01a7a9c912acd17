package dev.tidepool.runtime.log;

import java.util.List;
import java.util.Map;

/** Opens one reader's blocks. The more it has opened, the more it takes from the disk at once. */
final class BlockLoader {
  private static final int MAX_AT_ONCE = 24;

  private final LogView view;

  /** Kept here, since a full cache may turn them away. */
  private Map<Long, EventBlock> loaded = Map.of();

  private int opened;

  BlockLoader(LogView view) {
    this.view = view;
  }

  /** The first of the blocks that the reader is going to open. */
  EventBlock openFirst(List<Extent> coming) {
    view.beforeBlock();
    Extent first = coming.get(0);
    int count = Math.min(coming.size(), Math.min(MAX_AT_ONCE, 2 * opened++));
    if (count > 1 && !loaded.containsKey(first.start()))
      loaded = view.archive().load(coming.subList(0, count));
    EventBlock block = loaded.get(first.start());
    return block != null ? block : view.archive().block(first);
  }
}
