package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.bytes.Frames;
import dev.tidepool.runtime.bytes.Lexicon;
import dev.tidepool.runtime.horizon.FactCodec;
import dev.tidepool.runtime.horizon.SwarmClock;
import dev.tidepool.runtime.log.EventBlock;
import dev.tidepool.runtime.log.Span;
import dev.tidepool.runtime.log.StreamEnd;
import java.util.List;

/** The messages of one link as bytes. It spells each stream's name out only once each way. */
final class MessageCodec {
  /** Below this, compressing costs more time than it saves. */
  private static final int COMPRESS_FROM_BYTES = 1024;

  private static final int HELLO = 0;
  private static final int SURVEY = 1;
  private static final int EXPAND = 2;
  private static final int NEWS = 3;
  private static final int WANT = 4;
  private static final int EVENTS = 5;
  private static final int PING = 6;
  private static final int PONG = 7;
  private static final int SYNC = 8;
  private static final int SYNCED = 9;
  private static final int WITHHELD = 10;
  private static final int FETCH = 11;
  private static final int FETCHED = 12;

  private final Lexicon written = new Lexicon();
  private final Lexicon read = new Lexicon();

  byte[] encode(Message message) {
    var out = new ByteWriter();
    if (message instanceof Message.Events events) {
      out.writeNumber(EVENTS);
      writeBlocks(events.blocks(), out);
    } else if (message instanceof Message.News news) {
      out.writeNumber(NEWS);
      write(news.ends(), out);
      out.writeList(news.facts(), fact -> FactCodec.write(fact, written, out));
    } else if (message instanceof Message.Want want) {
      out.writeNumber(WANT);
      write(want.ends(), out);
    } else if (message instanceof Message.Hello hello) {
      out.writeNumber(HELLO);
      written.write(hello.stream(), out);
      out.writeText(hello.yourAddress());
      out.writeFlag(hello.hasSettled());
    } else if (message instanceof Message.Survey survey) {
      out.writeNumber(SURVEY);
      write(survey.ends(), out);
      out.writeList(
          survey.summaries(),
          summary -> {
            summary.range().write(out);
            out.writeNumber(summary.digest());
          });
    } else if (message instanceof Message.Expand expand) {
      out.writeNumber(EXPAND);
      out.writeList(expand.ranges(), range -> range.write(out));
    } else if (message instanceof Message.Ping ping) {
      out.writeNumber(PING);
      out.writeSigned(ping.sentNanos());
      out.writeFlag(ping.changed());
    } else if (message instanceof Message.Pong pong) {
      out.writeNumber(PONG);
      out.writeSigned(pong.sentNanos());
      out.writeSigned(pong.clock().wallMicros());
      out.writeSigned(pong.clock().usedMicros());
      out.writeNumber(pong.clock().witnesses());
    } else if (message instanceof Message.Sync sync) {
      out.writeNumber(SYNC);
      out.writeNumber(sync.round());
    } else if (message instanceof Message.Synced synced) {
      out.writeNumber(SYNCED);
      out.writeNumber(synced.round());
    } else if (message instanceof Message.Withheld withheld) {
      out.writeNumber(WITHHELD);
      out.writeList(withheld.streams(), stream -> written.write(stream, out));
    } else if (message instanceof Message.Fetch fetch) {
      out.writeNumber(FETCH);
      out.writeList(fetch.spans(), span -> write(span, out));
    } else if (message instanceof Message.Fetched fetched) {
      out.writeNumber(FETCHED);
      writeBlocks(EventBlock.pack(fetched.events()), out);
    }
    byte[] bytes = out.toBytes();
    boolean isPacked = message instanceof Message.Events || message instanceof Message.Fetched;
    return isPacked || bytes.length < COMPRESS_FROM_BYTES
        ? Frames.plain(bytes)
        : Frames.compressed(bytes);
  }

  /** Throws a {@link DamagedDataException} for bytes that are no message. */
  Message decode(byte[] frame) {
    var in = new ByteReader(Frames.open(frame, Channel.MAX_MESSAGE_BYTES));
    Message message =
        switch (in.readIndex(Integer.MAX_VALUE)) {
          case EVENTS -> readEvents(in);
          case NEWS -> new Message.News(readEnds(in), in.readList(() -> FactCodec.read(read, in)));
          case WANT -> new Message.Want(readEnds(in));
          case HELLO -> new Message.Hello(read.read(in), in.readText(), in.readFlag());
          case SURVEY ->
              new Message.Survey(
                  readEnds(in),
                  in.readList(
                      () -> new Catalogue.Summary(Catalogue.Range.read(in), in.readNumber())));
          case EXPAND -> new Message.Expand(in.readList(() -> Catalogue.Range.read(in)));
          case PING -> new Message.Ping(in.readSigned(), in.readFlag());
          case PONG ->
              new Message.Pong(
                  in.readSigned(),
                  new SwarmClock.Reading(
                      in.readSigned(), in.readSigned(), in.readIndex(Byte.MAX_VALUE)));
          case SYNC -> new Message.Sync(in.readNumber());
          case SYNCED -> new Message.Synced(in.readNumber());
          case WITHHELD -> new Message.Withheld(in.readList(() -> read.read(in)));
          case FETCH ->
              new Message.Fetch(
                  in.readList(() -> new Span(read.read(in), in.readNumber(), in.readNumber())));
          case FETCHED ->
              new Message.Fetched(
                  readBlocks(in).stream().flatMap(block -> block.events().stream()).toList());
          default -> throw new DamagedDataException("its kind is unknown");
        };
    if (in.remaining() > 0) throw new DamagedDataException("it goes on past its end");
    return message;
  }

  private static Message.Events readEvents(ByteReader in) {
    List<EventBlock> blocks = readBlocks(in);
    if (blocks.isEmpty() || !blocks.get(blocks.size() - 1).endsBatch())
      throw new DamagedDataException("a batch has no end");
    return new Message.Events(blocks);
  }

  private static void writeBlocks(List<EventBlock> blocks, ByteWriter out) {
    out.writeList(blocks, block -> out.writeBytes(block.bytes()));
  }

  private static List<EventBlock> readBlocks(ByteReader in) {
    return in.readList(() -> EventBlock.decode(in.readBytes()));
  }

  private void write(List<StreamEnd> ends, ByteWriter out) {
    out.writeList(
        ends,
        end -> {
          written.write(end.stream(), out);
          out.writeNumber(end.end());
        });
  }

  private void write(Span span, ByteWriter out) {
    written.write(span.stream(), out);
    out.writeNumber(span.from());
    out.writeNumber(span.to());
  }

  private List<StreamEnd> readEnds(ByteReader in) {
    return in.readList(() -> new StreamEnd(read.read(in), in.readNumber()));
  }
}
