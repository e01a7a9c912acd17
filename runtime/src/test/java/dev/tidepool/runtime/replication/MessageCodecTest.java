package dev.tidepool.runtime.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.FishType;
import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.Pond;
import dev.tidepool.SwarmStatus;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.bytes.Frames;
import dev.tidepool.runtime.horizon.Fact;
import dev.tidepool.runtime.horizon.SwarmClock;
import dev.tidepool.runtime.log.EventBlock;
import dev.tidepool.runtime.log.Span;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.log.StreamEnd;
import dev.tidepool.runtime.security.Damage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MessageCodecTest {
  private static final String STREAM = "a".repeat(43) + "-7";
  private static final String OTHER = "b".repeat(43) + "-8";

  @Test
  void theSamplesCoverEveryKindOfMessage() {
    assertThat(samples(new Random(1)).stream().<Class<?>>map(Message::getClass).distinct())
        .containsExactlyInAnyOrder(Message.class.getPermittedSubclasses());
  }

  @Property(tries = 50, seed = "1")
  void aConversationReadsAsItWasWritten(@ForAll long seed) {
    var sender = new MessageCodec();
    var receiver = new MessageCodec();

    for (Message message : samples(new Random(seed))) {
      assertThat(receiver.decode(sender.encode(message)))
          .usingRecursiveComparison()
          .isEqualTo(message);
    }
  }

  @Property(tries = 300, seed = "2")
  void aDamagedFrameIsRefused(@ForAll long seed) {
    var random = new Random(seed);
    for (Message message : samples(random)) {
      byte[] damaged = Damage.to(new MessageCodec().encode(message), random);

      assertThatThrownBy(() -> new MessageCodec().decode(damaged))
          .isInstanceOf(DamagedDataException.class);
    }
  }

  /** A faulty peer puts a right checksum on wrong bytes. */
  @Property(tries = 2_000, seed = "3")
  void damageBeneathTheChecksumIsRefusedOrGivesAMessageThatCanBePassedOn(@ForAll long seed) {
    var random = new Random(seed);
    for (Message message : samples(random)) {
      byte[] body = Frames.open(new MessageCodec().encode(message));
      for (int i = random.nextInt(3); i >= 0 && body.length > 0; i--)
        body = Damage.to(body, random);

      Message read;
      try {
        read = new MessageCodec().decode(Frames.plain(body));
        if (read instanceof Message.Events events) events.blocks().forEach(EventBlock::events);
      } catch (DamagedDataException refused) {
        continue;
      }
      byte[] passedOn = new MessageCodec().encode(read);
      assertThat(new MessageCodec().encode(new MessageCodec().decode(passedOn)))
          .isEqualTo(passedOn);
    }
  }

  @Test
  void aShortMessageCannotAskForMuchMemory() {
    var claim = new ByteWriter();
    claim.writeRaw(
        Arrays.copyOf(Frames.open(new MessageCodec().encode(new Message.Want(List.of()))), 1));
    claim.writeNumber(Integer.MAX_VALUE);
    byte[] swollen = Frames.compressed(new byte[Channel.MAX_MESSAGE_BYTES + 1]);

    assertThatThrownBy(() -> new MessageCodec().decode(Frames.plain(claim.toBytes())))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> new MessageCodec().decode(swollen)).hasMessageContaining("it claims");
  }

  private static List<Message> samples(Random random) {
    var ends = List.of(new StreamEnd(STREAM, random.nextInt(1_000)), new StreamEnd(OTHER, 1));
    var range = new Catalogue.Range(8, random.nextInt(256));
    return List.of(
        new Message.Hello(STREAM, "127.0.0.1:4001", random.nextBoolean()),
        new Message.Survey(ends, List.of(new Catalogue.Summary(range, random.nextLong()))),
        new Message.Expand(List.of(range, Catalogue.Range.ALL)),
        new Message.News(ends, facts(random)),
        new Message.Want(List.of(new StreamEnd(OTHER, Message.Want.NOTHING), ends.get(0))),
        new Message.Events(EventBlock.pack(events(random))),
        new Message.Ping(random.nextLong(), random.nextBoolean()),
        new Message.Pong(
            random.nextLong(), new SwarmClock.Reading(random.nextLong(), random.nextLong(), 2)),
        new Message.Withheld(List.of(STREAM, OTHER)),
        new Message.Fetch(List.of(new Span(OTHER, random.nextInt(9), 500))),
        new Message.Fetched(events(random)),
        new Message.Fetched(List.of()),
        new Message.Sync(random.nextInt(9)),
        new Message.Synced(random.nextInt(9)));
  }

  private static List<Fact> facts(Random random) {
    var fish = new SwarmStatus.FishReport(FishType.of("workpiece", 2), "c0de", 3);
    var traits =
        new Fact.Traits(
            "press",
            List.of("127.0.0.1:4001"),
            List.of("b".repeat(43)),
            -7,
            List.of(fish),
            List.of("The disk is full."));
    return List.of(
        new Fact.Promise(
            STREAM,
            3,
            9,
            random.nextLong(),
            new Horizon(random.nextInt(1_000), random.nextLong()),
            false,
            5,
            11),
        new Fact.Profile(STREAM, 4, random.nextLong(), OTHER, traits),
        new Fact.Standing("tablet", true, 1, 0));
  }

  /** Sometimes enough of them to be compressed. */
  private static List<StoredEvent> events(Random random) {
    int count = 1 + random.nextInt(random.nextBoolean() ? 3 : 60);
    var events = new ArrayList<StoredEvent>();
    for (int i = 0; i < count; i++) {
      var payload = new byte[random.nextInt(40)];
      random.nextBytes(payload);
      List<String> tags = List.of("workpiece", "workpiece:" + random.nextInt(5));
      String key = random.nextInt(4) == 0 ? "key" + i : null;
      var meta =
          new Metadata(
              1_000 + i, i % 7 < 4 ? STREAM : OTHER, i, random.nextInt(2_000), "test", tags, key);
      events.add(new StoredEvent(meta, payload, i == count - 1 || random.nextBoolean()));
    }
    return events;
  }

  @Test
  void theLargestBatchFitsAMessageThoughAFewLongTagsWidenEachColumn() {
    var random = new Random(1);
    List<String> shortTags = randomTags(random, 2);
    List<String> longTags = randomTags(random, 11);
    var batch = new ArrayList<StoredEvent>();
    for (int i = 0; i < Pond.MAX_BATCH_EVENTS; i++) {
      int first = random.nextInt(shortTags.size() - 20);
      List<String> tags = (i % 100 == 0 ? longTags : shortTags).subList(first, first + 20);
      var payload = new byte[125];
      random.nextBytes(payload);
      var meta = new Metadata(i, "press-1", i, i, "test", tags, null);
      batch.add(new StoredEvent(meta, payload, i + 1 == Pond.MAX_BATCH_EVENTS));
    }

    byte[] message = new MessageCodec().encode(new Message.Events(EventBlock.pack(batch)));

    assertThat(message.length).isLessThan(Channel.MAX_MESSAGE_BYTES);
  }

  private static List<String> randomTags(Random random, int length) {
    return Stream.generate(() -> new String(random.ints(length, '!', '~').toArray(), 0, length))
        .distinct()
        .limit(5_000)
        .toList();
  }
}
