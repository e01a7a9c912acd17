package dev.tidepool.runtime.aql.plan;

/** Ends the whole answer. Nothing in the query can catch it. */
public final class AbortException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public AbortException(String problem) {
    super(problem, null, false, false);
  }
}
