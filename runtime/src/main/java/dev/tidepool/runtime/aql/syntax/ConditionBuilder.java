package dev.tidepool.runtime.aql.syntax;

import dev.tidepool.AqlException;
import dev.tidepool.Selection;
import dev.tidepool.Where;
import dev.tidepool.runtime.aql.plan.Condition;
import java.time.Instant;
import java.util.ArrayList;
import org.antlr.v4.runtime.Token;

/** Builds tag expressions. */
final class ConditionBuilder {
  private final Caller caller;
  private final Parameters parameters;
  private final ExpressionBuilder expressions;
  private boolean hasReadTheClock;

  ConditionBuilder(Caller caller, Parameters parameters, ExpressionBuilder expressions) {
    this.caller = caller;
    this.parameters = parameters;
    this.expressions = expressions;
  }

  boolean hasReadTheClock() {
    return hasReadTheClock;
  }

  Condition anyOf(AqlParser.AnyOfContext anyOf, Place place) {
    var alternatives = new ArrayList<Condition>();
    for (AqlParser.AllOfContext allOf : anyOf.allOf()) {
      var parts = new ArrayList<Condition>();
      for (AqlParser.ConditionContext part : allOf.condition()) parts.add(condition(part, place));
      alternatives.add(Condition.joined(parts, Selection::allOf));
    }
    return Condition.joined(alternatives, Selection::anyOf);
  }

  private Condition condition(AqlParser.ConditionContext condition, Place place) {
    Token first = condition.getStart();
    if (first.getType() == AqlLexer.LPAREN) return anyOf(condition.anyOf(), place);
    if (first.getType() == AqlLexer.BACKTICK) {
      return Condition.tag(expressions.template(condition.template(), place));
    }
    try {
      return new Condition.Fixed(selection(condition));
    } catch (AqlException e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw SyntaxErrors.expected(first, "a valid tag or app id", " " + e.getMessage());
    }
  }

  private Selection selection(AqlParser.ConditionContext condition) {
    Token first = condition.getStart();
    return switch (first.getType()) {
      case AqlLexer.STRING -> new Selection.Tagged(Literals.string(first));
      case AqlLexer.ALL_EVENTS -> Selection.ALL;
      case AqlLexer.IS_LOCAL -> new Selection.Local();
      case AqlLexer.APP_ID -> app(first.getText());
      case AqlLexer.SINCE -> bound(Selection.Side.AT_LEAST, condition);
      case AqlLexer.BEFORE -> bound(Selection.Side.BELOW, condition);
      case AqlLexer.TIME, AqlLexer.KEY -> bound(sideOf(condition.side), condition);
      default -> parameter(first);
    };
  }

  private Selection app(String text) {
    String appId = text.substring("appId(".length(), text.length() - 1);
    return new Selection.FromApp(appId.equals("me") ? caller.appId() : appId);
  }

  private Selection parameter(Token name) {
    Object given = parameters.at(name, "a tag in quotes");
    if (given instanceof Where<?> where) return where.selection();
    if (given instanceof String tag && !tag.isEmpty()) return new Selection.Tagged(tag);
    throw Parameters.unfit(name.getText(), "a Where or a tag that is not empty");
  }

  private Selection bound(Selection.Side side, AqlParser.ConditionContext condition) {
    AqlParser.KeyContext key = condition.key();
    if (key != null) {
      long lamport = Literals.saturated(key.getStart(), key.getStart().getText());
      return new Selection.KeyBound(side, lamport, Literals.stream(key));
    }
    if (condition.DATE() != null) {
      return new Selection.TimeBound(side, Literals.date(condition.DATE().getSymbol()));
    }
    Token last = condition.getStop();
    if (condition.DURATION() != null)
      return new Selection.TimeBound(side, Literals.ago(last, now()));
    if (parameters.at(last, "a date or a duration") instanceof Instant time) {
      return new Selection.TimeBound(side, time);
    }
    throw Parameters.unfit(last.getText(), "an Instant");
  }

  private long now() {
    hasReadTheClock = true;
    return caller
        .nowMicros()
        .orElseThrow(
            () ->
                new AqlException.BadArgument(
                    "A Where must not move with the clock, as 'ago' does: a twin's state would depend on when it woke. Give a date."));
  }

  private static Selection.Side sideOf(Token comparison) {
    return switch (comparison.getType()) {
      case AqlLexer.LT -> Selection.Side.BELOW;
      case AqlLexer.LE -> Selection.Side.AT_MOST;
      case AqlLexer.GE -> Selection.Side.AT_LEAST;
      default -> Selection.Side.ABOVE;
    };
  }
}
