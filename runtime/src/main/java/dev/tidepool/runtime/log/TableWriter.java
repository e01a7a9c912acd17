package dev.tidepool.runtime.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.columns.CellsWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the events of one {@link Shape}, or of any, and writes them as a {@link Table}. */
final class TableWriter {
  private final @Nullable Shape shape;
  private final CellsWriter[] columns;
  private final int[] valueEnds;
  private int rows;

  /**
   * @param shape null for a table that takes every event
   */
  TableWriter(@Nullable Shape shape, int expectedRows) {
    this.shape = shape;
    columns = new CellsWriter[shape == null ? 2 : shape.terms() + shape.fields()];
    for (int i = 0; i < columns.length; i++) columns[i] = new CellsWriter(expectedRows);
    valueEnds = new int[shape == null ? 0 : shape.fields()];
  }

  int rows() {
    return rows;
  }

  /** Returns false for an event of another shape. */
  boolean add(StoredEvent event) {
    if (shape == null) {
      columns[0].add(Table.Mixed.termsOf(event.meta()));
      columns[1].add(event.payload());
    } else if (shape.fits(event, valueEnds)) {
      addCells(shape, event);
    } else {
      return false;
    }
    rows++;
    return true;
  }

  void write(ByteWriter out, ByteWriter heap) {
    out.writeFlag(shape != null);
    if (shape != null) shape.write(out);
    for (CellsWriter column : columns) column.write(out, heap);
  }

  private void addCells(Shape fitting, StoredEvent event) {
    List<String> tags = event.meta().tags();
    int column = 0;
    for (; column < fitting.tags(); column++) columns[column].add(tags.get(column).getBytes(UTF_8));
    String key = event.meta().idempotencyKey();
    if (key != null) columns[column++].add(key.getBytes(UTF_8));
    int at = 0;
    for (int field = 0; field < valueEnds.length; field++) {
      columns[column++].add(event.payload(), at + fitting.frames()[field].length, valueEnds[field]);
      at = valueEnds[field];
    }
  }
}
