package dev.tidepool.runtime.aql.syntax;

import dev.tidepool.runtime.aql.plan.Aggregate;
import dev.tidepool.runtime.aql.plan.Condition;
import dev.tidepool.runtime.aql.plan.Direction;
import dev.tidepool.runtime.aql.plan.Plan;
import dev.tidepool.runtime.aql.plan.Stage;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds the sources and stages of one text. */
final class PlanBuilder {
  private final Set<Feature> features = EnumSet.noneOf(Feature.class);
  private final Parameters parameters;
  private final ExpressionBuilder expressions;
  private final ConditionBuilder conditions;

  PlanBuilder(Caller caller) {
    parameters = new Parameters(caller.parameters());
    expressions = new ExpressionBuilder(parameters, this::subQuery);
    conditions = new ConditionBuilder(caller, parameters, expressions);
  }

  ParsedQuery finish(List<Pragma> pragmas, Plan plan) {
    boolean isReusable = parameters.builtIn().isEmpty() && !conditions.hasReadTheClock();
    return new ParsedQuery(
        pragmas, plan, features, parameters.mentioned(), parameters.builtIn(), isReusable);
  }

  Plan query(AqlParser.QueryContext query, Place place) {
    Plan.From from;
    if (query.array() == null) {
      from = new Plan.FromEvents(condition(query.anyOf(), place), directionOf(query.order));
    } else {
      features.add(Feature.ARRAY_SOURCE);
      from = new Plan.FromArray(expressions.elements(query.array().element(), place));
    }
    var stages = new ArrayList<Stage>();
    for (AqlParser.StageContext stage : query.stage()) stages.add(stage(stage));
    return new Plan(from, stages);
  }

  Condition condition(AqlParser.AnyOfContext tags, Place place) {
    return conditions.anyOf(tags, place);
  }

  private Plan subQuery(AqlParser.QueryContext query, Place place) {
    features.add(Feature.SUB_QUERY);
    return query(query, place);
  }

  private static Optional<Direction> directionOf(@Nullable Token order) {
    if (order == null) return Optional.empty();
    return Optional.of(
        switch (order.getType()) {
          case AqlLexer.ASC -> Direction.ASCENDING;
          case AqlLexer.DESC -> Direction.DESCENDING;
          default -> Direction.UNSORTED;
        });
  }

  private Stage stage(AqlParser.StageContext stage) {
    return switch (stage.getStart().getType()) {
      case AqlLexer.FILTER ->
          new Stage.Filter(expressions.build(stage.expression(), Place.WITH_INPUT));
      case AqlLexer.LET ->
          new Stage.Let(
              stage.name().getText(), expressions.build(stage.expression(), Place.WITH_INPUT));
      case AqlLexer.SELECT -> select(stage.element());
      case AqlLexer.LIMIT -> limit(stage);
      default -> aggregate(stage.expression());
    };
  }

  private Stage select(List<AqlParser.ElementContext> elements) {
    if (elements.size() > 1) features.add(Feature.SEVERAL_RESULTS);
    return new Stage.Select(expressions.elements(elements, Place.WITH_INPUT));
  }

  private Stage limit(AqlParser.StageContext stage) {
    features.add(Feature.LIMIT);
    Token count = stage.getStop();
    String expected = "a whole number from 1 up";
    if (stage.parameter() == null) {
      if (count.getText().startsWith("0")) throw SyntaxErrors.expected(count, expected, "");
      return new Stage.Limit(Literals.saturated(count, count.getText()));
    }
    Object given = parameters.at(count, expected);
    long limit =
        given instanceof Integer || given instanceof Long ? ((Number) given).longValue() : 0;
    if (limit < 1) throw Parameters.unfit(count.getText(), expected);
    return new Stage.Limit(limit);
  }

  private Stage aggregate(AqlParser.ExpressionContext expression) {
    features.add(Feature.AGGREGATE);
    var place = new Place.AroundOperators(new ArrayList<>());
    return new Aggregate(expressions.build(expression, place), place.operands());
  }
}
