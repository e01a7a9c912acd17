package dev.tidepool.runtime.log;

import dev.tidepool.Order;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The events of one commit, for the writer's listeners. Those that came as a whole segment are
 * unpacked only if they are read, so ask for no more than is needed.
 */
public final class Commit extends AbstractList<StoredEvent> {
  private final Extent extent;
  private final List<StreamEnd> ends = new ArrayList<>();
  private final Function<Extent, List<StoredEvent>> unpack;
  private @Nullable List<StoredEvent> events;

  Commit(List<PlacedBlock> blocks, Function<Extent, List<StoredEvent>> unpack) {
    extent = PlacedBlock.extentOf(blocks);
    for (PlacedBlock placed : blocks) ends.addAll(placed.block().ends());
    this.unpack = unpack;
  }

  long start() {
    return extent.start();
  }

  /** Where it leaves its streams. Of two ends of one stream, the later is the longer. */
  public List<StreamEnd> ends() {
    return ends;
  }

  public long lowest(Order order) {
    return extent.minRank(order);
  }

  public long highest(Order order) {
    return extent.maxRank(order);
  }

  @Override
  public int size() {
    return (int) (extent.end() - extent.start());
  }

  @Override
  public StoredEvent get(int index) {
    if (events == null) events = unpack.apply(extent);
    return events.get(index);
  }
}
