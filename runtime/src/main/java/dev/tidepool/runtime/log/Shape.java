package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.Cbor;
import dev.tidepool.runtime.columns.Words;
import java.util.ArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What events of one kind have in common: how many tags they carry, whether they have a key, and
 * the names of their payload's fields. What is left of such an event is a cell for each of those.
 *
 * @param frames the payload's bytes before, between and after the values of its fields
 */
@SuppressWarnings("ArrayRecordComponent")
record Shape(int tags, boolean keyed, byte[][] frames) {
  private static final int MAX_TAGS = 32;
  private static final int MAX_FIELDS = 64;
  private static final int MAX_FRAME_BYTES = 128;

  /** The frames of a payload that is stored as one cell. */
  private static final byte[][] WHOLE = {{}, {}};

  /** Null for an event with too many tags. */
  static @Nullable Shape of(StoredEvent event) {
    Metadata meta = event.meta();
    if (meta.tags().size() > MAX_TAGS) return null;
    byte[][] frames = framesOf(event.payload());
    return new Shape(
        meta.tags().size(), meta.idempotencyKey() != null, frames == null ? WHOLE : frames);
  }

  static Shape read(ByteReader in) {
    int tags = in.readIndex(MAX_TAGS + 1);
    boolean keyed = in.readFlag();
    var frames = new byte[in.readIndex(MAX_FIELDS + 1) + 1][];
    for (int i = 0; i < frames.length; i++) {
      frames[i] = in.readBytes();
      ByteReader.checked(frames[i].length, MAX_FRAME_BYTES + 1);
    }
    return new Shape(tags, keyed, frames);
  }

  void write(ByteWriter out) {
    out.writeNumber(tags);
    out.writeFlag(keyed);
    out.writeNumber(fields());
    for (byte[] frame : frames) out.writeBytes(frame);
  }

  /** Tags and the key. */
  int terms() {
    return keyed ? tags + 1 : tags;
  }

  int fields() {
    return frames.length - 1;
  }

  /** Tells whether the event has this shape, and if so where each of its values ends. */
  boolean fits(StoredEvent event, int[] valueEnds) {
    Metadata meta = event.meta();
    if (meta.tags().size() != tags || (meta.idempotencyKey() != null) != keyed) return false;
    byte[] payload = event.payload();
    if (frames == WHOLE) {
      valueEnds[0] = payload.length;
      return framesOf(payload) == null;
    }
    int at = 0;
    for (int i = 0; i < valueEnds.length; i++) {
      if (!hasAt(payload, at, frames[i])) return false;
      at = Cbor.endOf(payload, at + frames[i].length);
      valueEnds[i] = at;
    }
    byte[] last = frames[valueEnds.length];
    return hasAt(payload, at, last) && at + last.length == payload.length;
  }

  private static boolean hasAt(byte[] payload, int at, byte[] frame) {
    return at <= payload.length - frame.length && Words.haveSame(frame, payload, at);
  }

  /** Null unless the payload is a map of a few fields. */
  private static byte @Nullable [][] framesOf(byte[] payload) {
    if (payload.length == 0 || Cbor.typeOf(payload[0]) != Cbor.MAP) return null;
    var frames = new ArrayList<byte[]>();
    int frameStart = 0;
    int at = Cbor.endOfHead(payload, 0);
    while (at < payload.length && payload[at] != Cbor.BREAK) {
      int value = Cbor.endOf(payload, at);
      at = Cbor.endOf(payload, value);
      if (at == Cbor.BROKEN || value - frameStart > MAX_FRAME_BYTES || frames.size() == MAX_FIELDS)
        return null;
      frames.add(Arrays.copyOfRange(payload, frameStart, value));
      frameStart = at;
    }
    if (payload.length - frameStart > MAX_FRAME_BYTES) return null;
    frames.add(Arrays.copyOfRange(payload, frameStart, payload.length));
    return frames.toArray(byte[][]::new);
  }
}
