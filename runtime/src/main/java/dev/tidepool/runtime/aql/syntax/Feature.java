package dev.tidepool.runtime.aql.syntax;

/** What some kinds of subscription cannot do. */
public enum Feature {
  LIMIT("LIMIT"),
  AGGREGATE("AGGREGATE"),
  ARRAY_SOURCE("FROM [...]"),
  SUB_QUERY("a sub-query"),
  SEVERAL_RESULTS("SELECT with commas");

  private final String phrase;

  Feature(String phrase) {
    this.phrase = phrase;
  }

  public String phrase() {
    return phrase;
  }
}
