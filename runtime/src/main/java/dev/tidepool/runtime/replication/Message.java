package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.bytes.Frames;
import dev.tidepool.runtime.log.EventBlock;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** What one node says to another over a {@link Channel}. */
sealed interface Message {
  /** Below this, compressing costs more time than it saves. */
  int COMPRESS_FROM_BYTES = 1024;

  int HELLO = 0;
  int WANT = 1;
  int EVENTS = 2;

  /**
   * The first message each way.
   *
   * @param stream the one that the sender writes to, which also names this run of it
   * @param ends the lengths of the streams that the sender's {@link Want} will not tell
   */
  record Hello(String stream, SortedMap<String, Long> ends) implements Message {}

  /**
   * Asks for each stream from an offset on. The first one on a link asks for all streams that it
   * does not name from their start. Later ones change only what they name.
   */
  record Want(SortedMap<String, Long> firstOffsets) implements Message {
    /** As an offset: the sender gets this stream elsewhere. */
    static final long NOTHING = Long.MAX_VALUE;
  }

  /** Whole batches, in the order in which they reached the sender. */
  record Events(List<StoredEvent> events) implements Message {}

  default byte[] encode() {
    var out = new ByteWriter();
    if (this instanceof Hello hello) {
      out.writeNumber(HELLO);
      out.writeText(hello.stream());
      write(hello.ends(), out);
    } else if (this instanceof Want want) {
      out.writeNumber(WANT);
      write(want.firstOffsets(), out);
    } else if (this instanceof Events events) {
      out.writeNumber(EVENTS);
      out.writeBytes(EventBlock.encode(events.events()));
    }
    byte[] bytes = out.toBytes();
    return bytes.length < COMPRESS_FROM_BYTES ? Frames.plain(bytes) : Frames.compressed(bytes);
  }

  /** Throws a {@link DamagedDataException} for bytes that are no message. */
  static Message decode(byte[] frame) {
    var in = new ByteReader(Frames.open(frame, Channel.MAX_MESSAGE_BYTES));
    return switch (in.readIndex(Integer.MAX_VALUE)) {
      case HELLO -> new Hello(in.readText(), readOffsets(in));
      case WANT -> new Want(readOffsets(in));
      case EVENTS -> new Events(EventBlock.decode(in.readBytes()).events());
      default -> throw new DamagedDataException("its kind is unknown");
    };
  }

  private static void write(SortedMap<String, Long> offsets, ByteWriter out) {
    out.writeNumber(offsets.size());
    offsets.forEach(
        (stream, offset) -> {
          out.writeText(stream);
          out.writeNumber(offset);
        });
  }

  private static SortedMap<String, Long> readOffsets(ByteReader in) {
    var offsets = new TreeMap<String, Long>();
    for (int left = in.readCount(); left > 0; left--) offsets.put(in.readText(), in.readNumber());
    return offsets;
  }
}
