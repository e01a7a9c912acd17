package dev.tidepool;

/** A query is refused before any of it has run. The message is for the person who wrote it. */
public abstract sealed class AqlException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private AqlException(String message) {
    super(message);
  }

  /** The text is not AQL. */
  public static final class Syntax extends AqlException {
    private static final long serialVersionUID = 1;
    private final int line;
    private final int column;

    public Syntax(int line, int column, String problem) {
      super("Syntax error at line " + line + ", column " + column + ": " + problem);
      this.line = line;
      this.column = column;
    }

    /** Counted from 1. */
    public int line() {
      return line;
    }

    /** Counted from 1, in code points. */
    public int column() {
      return column;
    }
  }

  /** A bound or a parameter does not fit the query or the node. */
  public static final class BadArgument extends AqlException {
    private static final long serialVersionUID = 1;

    public BadArgument(String message) {
      super(message);
    }
  }

  /** The query is valid, but this kind of subscription cannot run it. */
  public static final class Unsupported extends AqlException {
    private static final long serialVersionUID = 1;

    public Unsupported(String message) {
      super(message);
    }
  }

  /** The text is too long or nests too deeply. */
  public static final class OverLimit extends AqlException {
    private static final long serialVersionUID = 1;

    public OverLimit(String message) {
      super(message);
    }
  }
}
