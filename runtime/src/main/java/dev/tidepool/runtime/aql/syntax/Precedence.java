package dev.tidepool.runtime.aql.syntax;

import dev.tidepool.runtime.aql.plan.Expression;
import dev.tidepool.runtime.aql.value.Operator;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;

/** Groups a flat run of operands and operators. Its depth follows the levels, not the length. */
record Precedence(List<Expression> operands, List<Token> operators) {
  Expression grouped() {
    return grouped(0, operators.size());
  }

  /** The operands from one index to another, both included. */
  private Expression grouped(int from, int to) {
    if (from == to) return operands.get(from);
    int loosest = Integer.MAX_VALUE;
    for (int i = from; i < to; i++) loosest = Math.min(loosest, levelOf(operators.get(i)));
    var parts = new ArrayList<Expression>();
    var between = new ArrayList<Token>();
    int start = from;
    for (int i = from; i < to; i++) {
      if (levelOf(operators.get(i)) != loosest) continue;
      parts.add(grouped(start, i));
      between.add(operators.get(i));
      start = i + 1;
    }
    parts.add(grouped(start, to));
    if (between.get(0).getType() == AqlLexer.OTHERWISE) return new Expression.Alternatives(parts);
    return new Expression.Chain(parts, between.stream().map(Precedence::operatorOf).toList());
  }

  private static int levelOf(Token operator) {
    return switch (operator.getType()) {
      case AqlLexer.OTHERWISE -> 0;
      case AqlLexer.OR -> 1;
      case AqlLexer.XOR -> 2;
      case AqlLexer.AND -> 3;
      case AqlLexer.EQ, AqlLexer.NE -> 4;
      case AqlLexer.LT, AqlLexer.LE, AqlLexer.GT, AqlLexer.GE -> 5;
      case AqlLexer.PLUS, AqlLexer.MINUS -> 6;
      case AqlLexer.TIMES, AqlLexer.DIVIDE, AqlLexer.MODULO -> 7;
      default -> 8;
    };
  }

  private static Operator operatorOf(Token operator) {
    return switch (operator.getType()) {
      case AqlLexer.OR -> Operator.OR;
      case AqlLexer.XOR -> Operator.XOR;
      case AqlLexer.AND -> Operator.AND;
      case AqlLexer.EQ -> Operator.EQUAL;
      case AqlLexer.NE -> Operator.UNEQUAL;
      case AqlLexer.LT -> Operator.BELOW;
      case AqlLexer.LE -> Operator.AT_MOST;
      case AqlLexer.GT -> Operator.ABOVE;
      case AqlLexer.GE -> Operator.AT_LEAST;
      case AqlLexer.PLUS -> Operator.ADD;
      case AqlLexer.MINUS -> Operator.SUBTRACT;
      case AqlLexer.TIMES -> Operator.MULTIPLY;
      case AqlLexer.DIVIDE -> Operator.DIVIDE;
      case AqlLexer.MODULO -> Operator.REMAINDER;
      default -> Operator.POWER;
    };
  }
}
