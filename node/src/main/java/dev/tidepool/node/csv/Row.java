package dev.tidepool.node.csv;

import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one row, without the blanks around them.
 *
 * @param line where the row starts in its file, from 1
 * @param time null until its table is {@linkplain CsvTable#readTimes timed}
 */
public record Row(long line, List<String> cells, @Nullable Instant time) {
  public Row {
    cells = List.copyOf(cells);
  }

  /** A row may end early, and its further cells are then empty. */
  public String get(Column column) {
    return column.index() < cells.size() ? cells.get(column.index()) : "";
  }

  List<String> filledCells() {
    return cells.stream().filter(cell -> !cell.isEmpty()).toList();
  }

  void write(ByteWriter out) {
    out.writeNumber(line);
    out.writeList(cells, out::writeText);
    out.writeFlag(time != null);
    if (time == null) return;
    out.writeSigned(time.getEpochSecond());
    out.writeNumber(time.getNano());
  }

  static Row read(ByteReader in) {
    return new Row(
        in.readNumber(),
        in.readList(in::readText),
        in.readFlag() ? Instant.ofEpochSecond(in.readSigned(), in.readNumber()) : null);
  }
}
