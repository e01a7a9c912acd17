package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.columns.Heap;
import dev.tidepool.runtime.columns.Numbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the bytes of an {@link EventBlock}. */
final class BlockWriter {
  private static final int MAX_SHAPES = 32;

  /** A rarer shape does not repay the heads of its columns. */
  private static final int MIN_ROWS_OF_SHAPE = 12;

  private final List<StoredEvent> events;
  private final int rows;
  private final ByteWriter out;
  private final ByteWriter heap = new ByteWriter();

  private BlockWriter(List<StoredEvent> events) {
    this.events = events;
    rows = events.size();
    out = new ByteWriter(256 + 24 * rows);
  }

  static byte[] write(List<StoredEvent> events) {
    var writer = new BlockWriter(events);
    writer.writeSources();
    writer.writeAppsAndTimes();
    writer.writeTables();
    var block = new ByteWriter(writer.out.size() + writer.heap.size() / 2 + 16);
    block.writeNumber(events.size());
    block.writeSigned(Manifest.checksumOf(events));
    Heap.write(writer.heap.toBytes(), block);
    block.writeRaw(writer.out);
    return block.toBytes();
  }

  /** A source is a stream from some offset on, so an event's offset takes no room. */
  private void writeSources() {
    var firsts = new ArrayList<Metadata>();
    var latestOfStream = new HashMap<String, Integer>();
    var nextOffsets = new long[rows];
    var sourceOfRow = new long[rows];
    int source = -1;
    for (int row = 0; row < rows; row++) {
      Metadata meta = events.get(row).meta();
      if (source < 0 || !meta.stream().equals(firsts.get(source).stream()))
        source = latestOfStream.getOrDefault(meta.stream(), -1);
      if (source < 0 || nextOffsets[source] != meta.offset()) {
        source = firsts.size();
        firsts.add(meta);
        latestOfStream.put(meta.stream(), source);
      }
      nextOffsets[source] = meta.offset() + 1;
      sourceOfRow[row] = source;
    }
    out.writeList(
        firsts,
        first -> {
          out.writeText(first.stream());
          out.writeNumber(first.offset());
        });
    Numbers.write(sourceOfRow, out);
  }

  private void writeAppsAndTimes() {
    var apps = new LinkedHashMap<String, Integer>();
    var appOfRow = new long[rows];
    var endsBatch = new long[rows];
    var lamports = new long[rows];
    var lags = new long[rows];
    for (int row = 0; row < rows; row++) {
      StoredEvent event = events.get(row);
      Metadata meta = event.meta();
      boolean sameApp = row > 0 && meta.appId().equals(events.get(row - 1).meta().appId());
      appOfRow[row] =
          sameApp ? appOfRow[row - 1] : apps.computeIfAbsent(meta.appId(), app -> apps.size());
      endsBatch[row] = event.endsBatch() ? 1 : 0;
      lamports[row] = meta.lamport();
      lags[row] = meta.lamport() - meta.timestampMicros();
    }
    out.writeList(apps.keySet(), out::writeText);
    Numbers.write(appOfRow, out);
    Numbers.write(endsBatch, out);
    Numbers.writeSloping(lamports, out);
    Numbers.writeSloping(lags, out);
  }

  private void writeTables() {
    @Nullable TableWriter[] shaped = sortByShape();
    var tables = new ArrayList<TableWriter>();
    var tableOfRow = new long[rows];
    TableWriter mixed = null;
    for (int row = 0; row < rows; row++) {
      TableWriter table = shaped[row];
      if (table == null || table.rows() < MIN_ROWS_OF_SHAPE) {
        if (mixed == null) mixed = new TableWriter(null, rows - row);
        table = mixed;
        table.add(events.get(row));
      }
      if (!tables.contains(table)) tables.add(table);
      tableOfRow[row] = tables.indexOf(table);
    }
    out.writeNumber(tables.size());
    Numbers.write(tableOfRow, out);
    for (TableWriter table : tables) table.write(out, heap);
  }

  /** Gives each row the table that has taken it, if one has. */
  private @Nullable TableWriter[] sortByShape() {
    @Nullable TableWriter[] tableOfRow = new TableWriter[rows];
    var tables = new ArrayList<TableWriter>();
    for (int row = 0; row < rows; row++) {
      StoredEvent event = events.get(row);
      TableWriter table = addToAny(tables, event);
      Shape shape =
          table == null && tables.size() < MAX_SHAPES && rows - row >= MIN_ROWS_OF_SHAPE
              ? Shape.of(event)
              : null;
      if (shape != null) {
        tables.add(new TableWriter(shape, tables.isEmpty() ? rows : MIN_ROWS_OF_SHAPE));
        table = addToAny(tables, event);
      }
      tableOfRow[row] = table;
    }
    return tableOfRow;
  }

  private static @Nullable TableWriter addToAny(List<TableWriter> tables, StoredEvent event) {
    for (TableWriter table : tables) {
      if (table.add(event)) return table;
    }
    return null;
  }
}
