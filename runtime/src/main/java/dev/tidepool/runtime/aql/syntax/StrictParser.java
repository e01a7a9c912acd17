package dev.tidepool.runtime.aql.syntax;

import dev.tidepool.AqlException;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.RuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** The generated parser, with limits, and stopping at the first error. */
final class StrictParser extends AqlParser {
  static final int MAX_CHARACTERS = 4 << 20;
  static final int MAX_TOKENS = 500_000;
  static final int MAX_NESTING = 128;

  /** Each stage takes a little stack. */
  static final int MAX_STAGES = 1_000;

  private int nesting;
  private int stages;

  /** Where the parser stood after the last token. All that could have come next follows from it. */
  private int stateAfterToken = -1;

  private @Nullable RuleContext contextAfterToken;

  StrictParser(String text) {
    super(new CommonTokenStream(new AqlLexer(CharStreams.fromString(checked(text)))));
    setInterpreter(new GreedyChoice(this));
    setErrorHandler(new FirstError());
  }

  @Override
  public void enterRule(ParserRuleContext context, int state, int rule) {
    super.enterRule(context, state, rule);
    if (nests(context) && ++nesting > MAX_NESTING) {
      throw overLimit("nests more than " + MAX_NESTING + " levels deep");
    }
    if (context instanceof StageContext && ++stages > MAX_STAGES) {
      throw overLimit("has more than " + MAX_STAGES + " stages");
    }
  }

  @Override
  public void exitRule() {
    if (nests(getContext())) nesting--;
    super.exitRule();
  }

  @Override
  public Token consume() {
    if (getTokenStream().index() >= MAX_TOKENS) {
      throw overLimit("has more than " + MAX_TOKENS + " words and symbols");
    }
    stateAfterToken = -1;
    return super.consume();
  }

  private static boolean nests(ParserRuleContext context) {
    return context instanceof ExpressionContext || context instanceof AnyOfContext;
  }

  private static String checked(String text) {
    if (text.length() <= MAX_CHARACTERS) return text;
    throw new AqlException.OverLimit(
        "The query has %d characters, and the limit is %d. Split it."
            .formatted(text.length(), MAX_CHARACTERS));
  }

  private AqlException overLimit(String problem) {
    Token token = getCurrentToken();
    return new AqlException.OverLimit(
        "At line %d, column %d, the query %s, which is the limit. Simplify or split it."
            .formatted(token.getLine(), token.getCharPositionInLine() + 1, problem));
  }

  private final class FirstError extends DefaultErrorStrategy {
    /** The generated code calls it before each choice. */
    @Override
    public void sync(Parser parser) {
      if (stateAfterToken >= 0) return;
      stateAfterToken = getState();
      contextAfterToken = getContext();
    }

    @Override
    public Token recoverInline(Parser parser) {
      throw unexpected();
    }

    @Override
    public void reportError(Parser parser, RecognitionException e) {
      throw unexpected();
    }

    private AqlException unexpected() {
      sync(StrictParser.this);
      return SyntaxErrors.unexpected(
          getCurrentToken(), getATN().getExpectedTokens(stateAfterToken, contextAfterToken));
    }
  }
}
