package dev.tidepool.runtime.aql.syntax;

import dev.tidepool.AqlException;
import dev.tidepool.Selection;
import dev.tidepool.Where;
import dev.tidepool.runtime.aql.value.Encoded;
import dev.tidepool.runtime.aql.value.Value;
import dev.tidepool.runtime.codec.Payloads;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** The caller's values, and the names by which the text may use them. */
final class Parameters {
  private final Map<String, ? extends @Nullable Object> given;
  private final Set<String> mentioned = new HashSet<>();
  private final Set<String> builtIn = new HashSet<>();

  Parameters(Map<String, ? extends @Nullable Object> given) {
    this.given = given;
  }

  /** Notes that an expression uses this name. */
  void mention(String name) {
    mentioned.add(name);
  }

  /** The parameter in a place where AQL itself takes only a literal, and would expect that. */
  Object at(Token name, String expected) {
    if (!given.containsKey(name.getText())) throw SyntaxErrors.expected(name, expected, "");
    builtIn.add(name.getText());
    Object value = given.get(name.getText());
    if (value == null) throw unfit(name.getText(), "something other than null");
    return value;
  }

  Set<String> mentioned() {
    return mentioned;
  }

  Set<String> builtIn() {
    return builtIn;
  }

  static AqlException unfit(String name, String needed) {
    return new AqlException.BadArgument("The parameter '" + name + "' must be " + needed + ".");
  }

  static Value valueOf(String name, @Nullable Object value) {
    if (value == null) return Value.Null.INSTANCE;
    if (value instanceof Where<?>) throw unfit(name, "a value, since it is used in an expression");
    if (value instanceof Instant time) {
      return new Value.Time(new Selection.TimeBound(Selection.Side.ABOVE, time).micros());
    }
    return Encoded.read(Payloads.encode(value));
  }
}
