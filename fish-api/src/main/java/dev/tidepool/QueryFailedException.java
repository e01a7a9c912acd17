package dev.tidepool;

/** A query that had begun could not give all of its results. */
public final class QueryFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public QueryFailedException(String message) {
    super(message);
  }
}
