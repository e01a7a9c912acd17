package dev.tidepool.runtime.aql.value;

import static java.util.Objects.requireNonNull;

/** An expression has no value. The query may catch that, so it is cheap and has no stack trace. */
public final class EvaluationException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED = 60;

  public EvaluationException(String problem) {
    super(problem, null, false, false);
  }

  public String problem() {
    return requireNonNull(getMessage());
  }

  /** A user's text, cut to fit a message. */
  public static String quoted(String text) {
    if (text.length() <= MAX_QUOTED) return "'" + text + "'";
    return "'" + text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED / 2)) + "...'";
  }
}
