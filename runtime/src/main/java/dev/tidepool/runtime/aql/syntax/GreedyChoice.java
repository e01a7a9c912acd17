package dev.tidepool.runtime.aql.syntax;

import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.DecisionState;
import org.antlr.v4.runtime.atn.ParserATNSimulator;
import org.antlr.v4.runtime.misc.IntervalSet;

/**
 * Takes the first alternative that the next token can start. A sub-query without {@code END} makes
 * the grammar ambiguous, and this is how AQL settles it. Unlike ANTLR's own search it takes linear
 * time, needs no warming up, and fails at the very token that is wrong.
 */
final class GreedyChoice extends ParserATNSimulator {
  GreedyChoice(Parser parser) {
    super(parser, parser.getATN(), parser.getInterpreter().decisionToDFA, null);
  }

  @Override
  public int adaptivePredict(TokenStream input, int decision, ParserRuleContext context) {
    DecisionState state = atn.getDecisionState(decision);
    // A comma before a closing brace is the object's, and not that of a SELECT within it.
    boolean trailingComma =
        context instanceof AqlParser.StageContext
            && input.LA(1) == AqlLexer.COMMA
            && input.LA(2) == AqlLexer.RBRACE;
    int endingTheRule = 0;
    for (int alternative = 1; alternative <= state.getNumberOfTransitions(); alternative++) {
      IntervalSet starts = atn.nextTokens(state.transition(alternative - 1).target);
      if (starts.contains(input.LA(1)) && !trailingComma) return alternative;
      if (starts.contains(Token.EPSILON)) endingTheRule = alternative;
    }
    if (endingTheRule == 0) throw new NoViableAltException(parser);
    return endingTheRule;
  }
}
