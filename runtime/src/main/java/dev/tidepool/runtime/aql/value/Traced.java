package dev.tidepool.runtime.aql.value;

/** A value with its origin. */
public record Traced(Value value, Origin origin) {
  private static final int METADATA_WEIGHT = 160;

  public static Traced literal(Value value) {
    return new Traced(value, Origin.None.INSTANCE);
  }

  /** Another value of the same origin. */
  public Traced with(Value other) {
    return new Traced(other, origin);
  }

  /** About how many bytes it takes to keep. */
  public long weight() {
    if (origin instanceof Origin.None) return value.weight();
    return value.weight()
        + METADATA_WEIGHT
        + (long) Value.BASE_WEIGHT * origin.first().tags().size();
  }
}
