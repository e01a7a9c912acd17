package dev.tidepool.runtime.aql.syntax;

import static dev.tidepool.runtime.aql.syntax.AqlLexer.*;

import dev.tidepool.AqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Puts what the parser expected and found into words. */
final class SyntaxErrors {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
  private static final int MAX_SHOWN = 40;

  /** A phrase for many tokens, used when its telltale token is among those expected. */
  private record Group(int telltale, String phrase, IntervalSet tokens) {}

  private static final List<Group> GROUPS =
      List.of(
          new Group(NULL, "a value", startsOf(AqlParser.RULE_element)),
          new Group(
              APP_ID,
              "a tag in quotes or a condition such as allEvents, appId(com.example.app) or TIME > 1h ago",
              startsOf(AqlParser.RULE_condition)),
          new Group(PLUS, "an operator", operators()),
          new Group(INPUT, "a name", startsOf(AqlParser.RULE_name)),
          new Group(LE, "<, <=, > or >=", new IntervalSet(LT, LE, GT, GE)),
          new Group(FROM, "FROM", new IntervalSet(FROM, PRAGMA_LINE, PRAGMA_BLOCK, FEATURES)),
          new Group(
              TEXT, "a closing backtick", new IntervalSet(TEXT, HOLE, CODE_POINT, TEMPLATE_END)),
          // Parameters are for Java alone.
          new Group(NAME, "", startsOf(AqlParser.RULE_parameter)));

  private SyntaxErrors() {}

  static AqlException at(Token token, String problem) {
    return new AqlException.Syntax(token.getLine(), token.getCharPositionInLine() + 1, problem);
  }

  static AqlException unexpected(Token token, IntervalSet expected) {
    String found = token.getText();
    if (token.getType() == OPEN_PRAGMA && expected.contains(PRAGMA_LINE)) {
      return at(
          token,
          "expected PRAGMA name := text and a line break, or PRAGMA name, lines of text, and ENDPRAGMA on a line of its own.");
    }
    if (token.getType() == UNKNOWN && (found.equals("'") || found.equals("\""))) {
      return at(token, "expected a closing " + found + " for the string that starts here.");
    }
    boolean wantsName = expected.contains(INPUT) && !expected.contains(NULL);
    return expected(
        token,
        phrase(expected),
        wantsName
            ? " A name starts with a lower-case letter, or a capital and a lower-case letter. Write any other key in brackets: ['SKU']."
            : "");
  }

  static AqlException expected(Token token, String expected, String hint) {
    return at(token, "expected " + expected + ", but found " + shown(token) + "." + hint);
  }

  private static String phrase(IntervalSet expected) {
    var phrases = new ArrayList<String>();
    IntervalSet rest = expected;
    for (Group group : GROUPS) {
      if (!rest.contains(group.telltale)) continue;
      if (!group.phrase.isEmpty()) phrases.add(group.phrase);
      rest = rest.subtract(group.tokens);
    }
    for (int type : rest.toList()) {
      if (type != Token.EOF) phrases.add(nameOf(type));
    }
    if (rest.contains(Token.EOF)) phrases.add("the end of the text");
    String last = phrases.remove(phrases.size() - 1);
    return phrases.isEmpty() ? last : String.join(", ", phrases) + " or " + last;
  }

  private static String nameOf(int type) {
    return switch (type) {
      case DATE -> "a date with a zone (2024-05-06Z, 2024-05-06T08:30+02:00)";
      case DURATION -> "a duration (3h ago; units s m h D W M Y)";
      case NATURAL -> "a whole number";
      case DECIMAL -> "a decimal number";
      case STREAM_ID -> "'/' and a stream id";
      case AND -> "'&'";
      case OR -> "'|'";
      case LBRACE -> "'{'";
      case RBRACE -> "'}'";
      default -> VOCABULARY.getDisplayName(type).replaceAll("'([A-Z]+)'", "$1");
    };
  }

  private static String shown(Token token) {
    if (token.getType() == Token.EOF) return "the end of the text";
    int start = token.getStartIndex();
    // A word that is no name falls apart into single letters, so look at the text itself.
    Matcher word =
        WORD.matcher(token.getInputStream().getText(Interval.of(start, start + MAX_SHOWN)));
    String text = token.getText();
    if (word.lookingAt() && word.end() > text.length()) text = word.group();
    if (text.length() > MAX_SHOWN) text = text.substring(0, MAX_SHOWN) + "...";
    return "`"
        + UNPRINTABLE.matcher(text).replaceAll(c -> "U+%04X".formatted(c.group().codePointAt(0)))
        + "`";
  }

  private static IntervalSet operators() {
    return IntervalSet.of(OTHERWISE, POWER).or(new IntervalSet(DOT, LBRACKET, LPAREN));
  }

  private static IntervalSet startsOf(int rule) {
    ATN atn = AqlParser._ATN;
    return atn.nextTokens(atn.ruleToStartState[rule]);
  }
}
