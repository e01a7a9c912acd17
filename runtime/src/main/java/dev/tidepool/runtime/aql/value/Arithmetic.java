package dev.tidepool.runtime.aql.value;

/** Two naturals give a natural, other numbers a finite float, and anything else fails. */
final class Arithmetic {
  private static final long MAX_EXPONENT = 0xffff_ffffL;

  private Arithmetic() {}

  static Value apply(Operator operator, Value left, Value right) {
    if (left instanceof Value.Natural a && right instanceof Value.Natural b) {
      return new Value.Natural(ofNaturals(operator, a.unsigned(), b.unsigned()));
    }
    if (!(left instanceof Value.Numeric a && right instanceof Value.Numeric b)) {
      throw new EvaluationException(
          operator.symbol
              + " needs two numbers, but got "
              + left.kind()
              + " and "
              + right.kind()
              + ".");
    }
    double result = ofFloats(operator, a.asDouble(), b.asDouble());
    if (Double.isFinite(result)) return new Value.Real(result);
    throw new EvaluationException(
        a.asDouble() + " " + operator.symbol + " " + b.asDouble() + " is not a finite number.");
  }

  private static long ofNaturals(Operator operator, long a, long b) {
    if (b == 0 && (operator == Operator.DIVIDE || operator == Operator.REMAINDER)) {
      throw new EvaluationException("Cannot divide by zero.");
    }
    return switch (operator) {
      case ADD -> sum(a, b);
      case SUBTRACT -> difference(a, b);
      case MULTIPLY -> product(a, b);
      case DIVIDE -> Long.divideUnsigned(a, b);
      case REMAINDER -> Long.remainderUnsigned(a, b);
      default -> power(a, b);
    };
  }

  private static double ofFloats(Operator operator, double a, double b) {
    return switch (operator) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case REMAINDER -> a % b;
      default -> StrictMath.pow(a, b);
    };
  }

  private static long sum(long a, long b) {
    if (Long.compareUnsigned(a + b, a) < 0) throw overflow();
    return a + b;
  }

  private static long difference(long a, long b) {
    if (Long.compareUnsigned(a, b) >= 0) return a - b;
    throw new EvaluationException(
        "A difference of natural numbers is below zero. Make one side a float, as in 1.0 * a - b.");
  }

  private static long product(long a, long b) {
    boolean small = (a | b) >>> 32 == 0;
    if (!small && a != 0 && Long.divideUnsigned(a * b, a) != b) throw overflow();
    return a * b;
  }

  private static long power(long base, long exponent) {
    if (Long.compareUnsigned(exponent, MAX_EXPONENT) > 0) {
      throw new EvaluationException("A natural exponent must be below 2^32.");
    }
    if (base == 0 || base == 1) return exponent == 0 ? 1 : base;
    long result = 1;
    // It overflows within 64 rounds.
    for (long i = 0; i < exponent; i++) result = product(result, base);
    return result;
  }

  private static EvaluationException overflow() {
    return new EvaluationException(
        "The result is above 2^64 - 1, the largest natural number. Make one side a float.");
  }
}
