package dev.tidepool.runtime.aql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A string or natural that names an entry, ready to be compared with encoded keys. */
public final class Key {
  private final Value value;
  private final byte[] utf8;

  public Key(Value value) {
    this.value = checked(value);
    utf8 = value instanceof Value.Text text ? text.string().getBytes(UTF_8) : new byte[0];
  }

  public static Value checked(Value value) {
    if (value instanceof Value.Text || value instanceof Value.Natural) return value;
    throw new EvaluationException(
        "An index or key must be a string or a natural number, and this is "
            + (value instanceof Value.Numeric ? "a float." : value.kind() + "."));
  }

  public Value in(Value target) {
    Value entry = target.get(this);
    if (entry == null) {
      throw new EvaluationException("There is no " + this + " in " + target.kind() + ".");
    }
    return entry;
  }

  Value value() {
    return value;
  }

  boolean isSpelledBy(byte[] bytes, int from, int to) {
    if (to - from != utf8.length) return false;
    // Names are short, and then a plain loop beats the library's vector compare.
    for (int i = 0; i < utf8.length; i++) {
      if (utf8[i] != bytes[from + i]) return false;
    }
    return value instanceof Value.Text;
  }

  EvaluationException doesNotFit(Value target) {
    return new EvaluationException("Cannot look up " + this + " in " + target.kind() + ".");
  }

  @Override
  public String toString() {
    return value instanceof Value.Text text
        ? "property " + EvaluationException.quoted(text.string())
        : "index " + value;
  }
}
