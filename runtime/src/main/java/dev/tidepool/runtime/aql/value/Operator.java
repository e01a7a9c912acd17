package dev.tidepool.runtime.aql.value;

/** The binary operators that evaluate both sides. */
public enum Operator {
  OR("|"),
  XOR("~"),
  AND("&"),
  EQUAL("="),
  UNEQUAL("!="),
  BELOW("<"),
  AT_MOST("<="),
  ABOVE(">"),
  AT_LEAST(">="),
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/"),
  REMAINDER("%"),
  POWER("^");

  final String symbol;

  Operator(String symbol) {
    this.symbol = symbol;
  }

  public Value apply(Value left, Value right) {
    return switch (this) {
      case OR -> Value.of(left.isTrue() || right.isTrue());
      case XOR -> Value.of(left.isTrue() ^ right.isTrue());
      case AND -> Value.of(left.isTrue() && right.isTrue());
      case EQUAL -> Value.of(Comparisons.compare(left, right) == 0);
      case UNEQUAL -> Value.of(Comparisons.compare(left, right) != 0);
      case BELOW -> Value.of(Comparisons.compare(left, right) < 0);
      case AT_MOST -> Value.of(Comparisons.compare(left, right) <= 0);
      case ABOVE -> Value.of(Comparisons.compare(left, right) > 0);
      case AT_LEAST -> Value.of(Comparisons.compare(left, right) >= 0);
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, POWER -> Arithmetic.apply(this, left, right);
    };
  }
}
