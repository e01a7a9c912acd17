package dev.tidepool.node.csv;

import java.util.List;

/**
 * The cells of one row, without the blanks around them.
 *
 * @param line where the row starts in its file, from 1
 */
public record Row(int line, List<String> cells) {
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
}
