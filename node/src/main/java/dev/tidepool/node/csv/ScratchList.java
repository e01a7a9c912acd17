package dev.tidepool.node.csv;

import dev.tidepool.node.cli.ScratchFile;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A list on disk, which is filled and then read in order, any number of times. */
final class ScratchList<T> {
  private static final int BLOCK_BYTES = 16 << 10;
  private static final int BLOCKS_PER_RUN = 64;

  private final ScratchFile file;
  private final BiConsumer<T, ByteWriter> writer;
  private final Function<ByteReader, T> reader;
  private final List<ScratchFile.Extent> blocks = new ArrayList<>();
  private ByteWriter open = new ByteWriter();

  ScratchList(ScratchFile file, BiConsumer<T, ByteWriter> writer, Function<ByteReader, T> reader) {
    this.file = file;
    this.writer = writer;
    this.reader = reader;
  }

  void add(T item) {
    writer.accept(item, open);
    if (open.size() >= BLOCK_BYTES) endBlock();
  }

  Stream<T> stream() {
    endBlock();
    return itemsOf(blocks);
  }

  /** A stable merge sort, with one block of each run in memory. */
  ScratchList<T> sorted(Comparator<T> order) {
    record Head<T>(T item, int run, Iterator<T> rest) {}
    var heads =
        new PriorityQueue<Head<T>>(
            Comparator.<Head<T>, T>comparing(Head::item, order).thenComparingInt(Head::run));
    endBlock();
    for (int from = 0; from < blocks.size(); from += BLOCKS_PER_RUN) {
      var run = new ScratchList<>(file, writer, reader);
      itemsOf(blocks.subList(from, Math.min(blocks.size(), from + BLOCKS_PER_RUN)))
          .sorted(order)
          .forEachOrdered(run::add);
      Iterator<T> items = run.stream().iterator();
      heads.add(new Head<>(items.next(), from, items));
    }
    var merged = new ScratchList<>(file, writer, reader);
    for (Head<T> head = heads.poll(); head != null; head = heads.poll()) {
      merged.add(head.item);
      if (head.rest.hasNext()) heads.add(new Head<>(head.rest.next(), head.run, head.rest));
    }
    return merged;
  }

  private void endBlock() {
    if (open.size() == 0) return;
    blocks.add(file.append(open.toBytes()));
    open = new ByteWriter();
  }

  private Stream<T> itemsOf(List<ScratchFile.Extent> part) {
    return part.stream()
        .mapMulti(
            (block, items) -> {
              var in = new ByteReader(file.read(block));
              while (in.remaining() > 0) items.accept(reader.apply(in));
            });
  }
}
