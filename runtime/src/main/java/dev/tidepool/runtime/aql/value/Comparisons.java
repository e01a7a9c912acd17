package dev.tidepool.runtime.aql.value;

/** Orders two values of one kind. */
public final class Comparisons {
  private Comparisons() {}

  public static int compare(Value left, Value right) {
    if (left instanceof Value.Text a && right instanceof Value.Text b) {
      return byCodePoint(a.string(), b.string());
    }
    if (left instanceof Value.Natural a && right instanceof Value.Natural b) {
      return Long.compareUnsigned(a.unsigned(), b.unsigned());
    }
    if (left instanceof Value.Numeric a && right instanceof Value.Numeric b) {
      return compare(a.asDouble(), b.asDouble());
    }
    if (left instanceof Value.Bool a && right instanceof Value.Bool b) {
      return Boolean.compare(a.isTrue(), b.isTrue());
    }
    if (left instanceof Value.Time a && right instanceof Value.Time b) {
      return Long.compare(a.micros(), b.micros());
    }
    if (left instanceof Value.Null && right instanceof Value.Null) return 0;
    throw new EvaluationException("Cannot compare " + left.kind() + " with " + right.kind() + ".");
  }

  static int byCodePoint(String a, String b) {
    for (int i = 0, common = Math.min(a.length(), b.length()); i < common; i++) {
      if (a.charAt(i) != b.charAt(i)) return Integer.compare(a.codePointAt(i), b.codePointAt(i));
    }
    return Integer.compare(a.length(), b.length());
  }

  private static int compare(double a, double b) {
    if (Double.isNaN(a) || Double.isNaN(b)) throw new EvaluationException("Cannot compare NaN.");
    return a == b ? 0 : Double.compare(a, b);
  }
}
