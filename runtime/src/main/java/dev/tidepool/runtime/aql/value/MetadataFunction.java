package dev.tidepool.runtime.aql.value;

import dev.tidepool.Metadata;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** What {@code KEY}, {@code TIME}, {@code TAGS} and {@code APP} say of an origin. */
public enum MetadataFunction {
  KEY,
  TIME,
  TAGS,
  APP;

  /** The digits of a node id, in the order of their values, which is also their order as text. */
  private static final String DIGITS =
      "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

  private static final int NODE_ID_BYTES = 32;

  public Value apply(Origin origin) {
    if (origin instanceof Origin.Single single) return Value.Array.of(ofEvent(single.event()));
    if (origin instanceof Origin.None) return Value.Array.of(List.of());
    return Value.Array.of(
        switch (this) {
          case KEY -> List.of(keyOf(origin.first()), keyOf(origin.last()));
          case TIME -> List.of(new Value.Time(origin.fromTime()), new Value.Time(origin.toTime()));
          case TAGS, APP -> List.of();
        });
  }

  /** The value of {@code KEY(12/STREAMID)}, which has no offset. The stream may be "". */
  public static Value keyLiteral(long lamport, String stream) {
    return Value.Array.of(List.of(Value.Array.of(placeOf(lamport, stream))));
  }

  private List<Value> ofEvent(Metadata event) {
    return switch (this) {
      case KEY -> List.of(keyOf(event));
      case TIME -> List.of(new Value.Time(event.timestampMicros()));
      case TAGS ->
          event.tags().stream()
              .distinct()
              .sorted(Comparisons::byCodePoint)
              .<Value>map(Value.Text::new)
              .toList();
      case APP -> List.of(new Value.Text(event.appId()));
    };
  }

  private static Value keyOf(Metadata event) {
    var parts = new ArrayList<>(placeOf(event.lamport(), event.stream()));
    parts.add(new Value.Natural(event.offset()));
    return Value.Array.of(parts);
  }

  private static List<Value> placeOf(long lamport, String stream) {
    int dash = stream.lastIndexOf('-');
    return List.of(
        new Value.Natural(lamport),
        nodeIdBytes(stream.substring(0, Math.max(0, dash))),
        new Value.Natural(dash < 0 ? 0 : Long.parseUnsignedLong(stream.substring(dash + 1))));
  }

  private static Value nodeIdBytes(String nodeId) {
    var bytes = new byte[NODE_ID_BYTES];
    for (int bit = 0; bit < Math.min(6 * nodeId.length(), 8 * NODE_ID_BYTES); bit++) {
      int digit = DIGITS.indexOf(nodeId.charAt(bit / 6));
      bytes[bit / 8] |= (byte) ((digit >> (5 - bit % 6) & 1) << (7 - bit % 8));
    }
    return new Value.Bytes(ByteBuffer.wrap(bytes));
  }
}
