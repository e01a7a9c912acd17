package dev.tidepool.runtime.aql.syntax;

import dev.tidepool.runtime.aql.plan.Aggregate;
import dev.tidepool.runtime.aql.plan.Aggregator;
import dev.tidepool.runtime.aql.plan.Element;
import dev.tidepool.runtime.aql.plan.Expression;
import dev.tidepool.runtime.aql.plan.Plan;
import dev.tidepool.runtime.aql.plan.Signal;
import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.aql.value.Key;
import dev.tidepool.runtime.aql.value.MetadataFunction;
import dev.tidepool.runtime.aql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.antlr.v4.runtime.Token;

/** Builds expressions. */
final class ExpressionBuilder {
  private final Parameters parameters;
  private final BiFunction<AqlParser.QueryContext, Place, Plan> subQueries;

  ExpressionBuilder(
      Parameters parameters, BiFunction<AqlParser.QueryContext, Place, Plan> subQueries) {
    this.parameters = parameters;
    this.subQueries = subQueries;
  }

  Expression build(AqlParser.ExpressionContext expression, Place place) {
    var operands = new ArrayList<Expression>();
    for (AqlParser.OperandContext operand : expression.operand()) {
      Expression atom = atom(operand.atom(), place);
      int negations = operand.NOT().size();
      operands.add(negations == 0 ? atom : new Expression.Not(atom, negations));
    }
    return new Precedence(operands, expression.operators).grouped();
  }

  List<Element> elements(List<AqlParser.ElementContext> elements, Place place) {
    var built = new ArrayList<Element>();
    for (AqlParser.ElementContext element : elements) {
      built.add(new Element(build(element.expression(), place), element.SPREAD() != null));
    }
    return built;
  }

  Expression template(AqlParser.TemplateContext template, Place place) {
    var pieces = new ArrayList<Expression>();
    for (AqlParser.PieceContext piece : template.piece()) {
      pieces.add(
          switch (piece.getStart().getType()) {
            case AqlLexer.TEXT -> text(piece.getText());
            case AqlLexer.CODE_POINT -> text(Literals.codePoint(piece.getStart()));
            default -> build(piece.expression(), place);
          });
    }
    return new Expression.Template(pieces);
  }

  private Expression atom(AqlParser.AtomContext atom, Place place) {
    Token first = atom.getStart();
    return switch (first.getType()) {
      case AqlLexer.MINUS, AqlLexer.NATURAL, AqlLexer.DECIMAL -> number(first, atom.number);
      case AqlLexer.STRING -> text(Literals.string(first));
      case AqlLexer.NULL -> new Expression.Constant(Value.Null.INSTANCE);
      case AqlLexer.TRUE -> new Expression.Constant(Value.Bool.TRUE);
      case AqlLexer.FALSE -> new Expression.Constant(Value.Bool.FALSE);
      case AqlLexer.BACKTICK -> template(atom.template(), place);
      case AqlLexer.LPAREN -> indexed(build(atom.expression(0), place), atom.index(), place);
      case AqlLexer.LBRACKET -> new Expression.ArrayOf(elements(atom.array().element(), place));
      case AqlLexer.LBRACE -> object(atom.field(), place);
      case AqlLexer.CASE -> new Expression.Cases(all(atom.expression(), place));
      case AqlLexer.AGGREGATOR -> aggregator(first, atom.expression(0), place);
      case AqlLexer.KEY_OF, AqlLexer.TIME_OF, AqlLexer.TAGS_OF, AqlLexer.APP_OF ->
          metadata(atom, place);
      case AqlLexer.FROM -> subQueries.apply(atom.query(), place);
      default ->
          atom.arguments() == null
              ? indexed(variable(first, place), atom.index(), place)
              : call(first, atom.arguments(), place);
    };
  }

  private List<Expression> all(List<AqlParser.ExpressionContext> expressions, Place place) {
    var built = new ArrayList<Expression>();
    for (AqlParser.ExpressionContext expression : expressions) built.add(build(expression, place));
    return built;
  }

  private static Expression text(String text) {
    return new Expression.Constant(new Value.Text(text));
  }

  private static Expression number(Token first, Token digits) {
    boolean negative = first.getType() == AqlLexer.MINUS;
    if (negative && digits.getStartIndex() != first.getStopIndex() + 1) {
      throw SyntaxErrors.at(first, "expected digits right after the sign, with no space.");
    }
    return new Expression.Constant(Literals.number(digits, negative));
  }

  private Expression variable(Token name, Place place) {
    if (name.getType() != AqlLexer.INPUT) {
      parameters.mention(name.getText());
      return new Expression.Variable(name.getText());
    }
    if (!(place instanceof Place.Plain plain)) {
      throw SyntaxErrors.expected(
          name, "an operator such as LAST(_)", " In AGGREGATE, _ may appear only inside one.");
    }
    return plain.hasInput()
        ? Expression.INPUT
        : new Expression.Failing("There is no input _ in the outermost FROM.");
  }

  private Expression indexed(Expression target, List<AqlParser.IndexContext> indexes, Place place) {
    if (indexes.isEmpty()) return target;
    var path = new ArrayList<Function<Signal.Row, Key>>();
    for (AqlParser.IndexContext index : indexes) {
      Expression key =
          index.name() == null ? build(index.expression(), place) : text(index.name().getText());
      if (key instanceof Expression.Constant constant
          && constant.value().value() instanceof Value.Text name) {
        var fixed = new Key(name);
        path.add(row -> fixed);
      } else {
        path.add(row -> new Key(key.evaluate(row).value()));
      }
    }
    return new Expression.Lookup(target, path);
  }

  private Expression object(List<AqlParser.FieldContext> fields, Place place) {
    var keys = new ArrayList<Expression>();
    var values = new ArrayList<Expression>();
    for (AqlParser.FieldContext field : fields) {
      keys.add(field.name() == null ? build(field.computed, place) : text(field.name().getText()));
      values.add(build(field.value, place));
    }
    return new Expression.ObjectOf(keys, values);
  }

  private Expression call(Token name, AqlParser.ArgumentsContext arguments, Place place) {
    if (name.getType() != AqlLexer.CAPITALISED) {
      throw SyntaxErrors.expected(name, "a function such as IsDefined before '('", "");
    }
    List<Expression> built = all(arguments.expression(), place);
    if (!name.getText().equals("IsDefined")) {
      return new Expression.Failing(
          "There is no function "
              + EvaluationException.quoted(name.getText())
              + ". The only one is IsDefined.");
    }
    return built.size() == 1
        ? new Expression.IsDefined(built.get(0))
        : new Expression.Failing("IsDefined takes one argument.");
  }

  private Expression aggregator(Token opening, AqlParser.ExpressionContext argument, Place place) {
    if (!(place instanceof Place.AroundOperators around)) {
      throw SyntaxErrors.expected(
          opening,
          "a plain value",
          " It may appear only in AGGREGATE, and not inside another such operator.");
    }
    around
        .operands()
        .add(
            new Aggregate.Operand(
                Aggregator.valueOf(keyword(opening)), build(argument, Place.WITH_INPUT)));
    return new Aggregate.ValueOf(around.operands().size() - 1);
  }

  private Expression metadata(AqlParser.AtomContext atom, Place place) {
    if (atom.DATE() != null) {
      return new Expression.Constant(new Value.Time(Literals.date(atom.DATE().getSymbol())));
    }
    if (atom.key() != null) {
      Token lamport = atom.key().getStart();
      return new Expression.Constant(
          MetadataFunction.keyLiteral(
              Literals.natural(lamport, lamport.getText()), Literals.stream(atom.key())));
    }
    return new Expression.MetadataOf(
        MetadataFunction.valueOf(keyword(atom.getStart())),
        variable(atom.name().getStart(), place));
  }

  /** "SUM" for the token {@code SUM(}. */
  private static String keyword(Token opening) {
    return opening.getText().substring(0, opening.getText().length() - 1);
  }
}
