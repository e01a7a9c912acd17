package dev.tidepool.node.csv;

/** A cell cannot be read. The message continues a sentence that begins with the cell's value. */
final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1;

  BadValueException(String problem) {
    super(problem, null, false, false);
  }
}
