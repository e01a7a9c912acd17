package dev.tidepool.runtime.aql.syntax;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/**
 * A named text before a query.
 *
 * @param line where the text starts
 */
public record Pragma(String name, String text, int line) {
  private static final Pattern PARTS =
      Pattern.compile(
          "PRAGMA\\s++([0-9A-Za-zø]++)[\\s&&[^\\r\\n]]*+(?::=(.*)|\\R(.*?)\\R?ENDPRAGMA\\R)",
          Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS);

  static Pragma of(Token token) {
    Matcher parts = PARTS.matcher(token.getText());
    if (!parts.matches()) throw SyntaxErrors.expected(token, "a pragma", "");
    boolean isLine = parts.group(2) != null;
    return isLine
        ? new Pragma(parts.group(1), parts.group(2).strip(), token.getLine())
        : new Pragma(parts.group(1), parts.group(3), token.getLine() + 1);
  }
}
