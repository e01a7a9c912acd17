package dev.tidepool.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.codec.Payloads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EventBlockTest {
  @Property(tries = 150, seed = "1")
  void blocksGiveBackTheirEventsAndFindThemByTagOrKey(@ForAll long seed) {
    var random = new Random(seed);
    List<StoredEvent> events = randomEvents(random, 1 + random.nextInt(1_500));

    List<EventBlock> blocks = EventBlock.pack(events);

    assertThat(blocks.stream().flatMap(block -> block.events().stream()).toList())
        .isEqualTo(events);
    for (EventBlock block : blocks) {
      List<StoredEvent> held = block.events();
      for (int i = 0; i < 10; i++) {
        List<String> terms = termsOf(oneOf(events, random));
        String term = terms.isEmpty() ? "absent" : oneOf(terms, random);
        int from = random.nextInt(block.size());
        int to = random.nextInt(from, block.size() + 1);
        Predicate<StoredEvent> hasTerm = event -> termsOf(event).contains(term);

        List<StoredEvent> candidates = block.events(block.rows(Cover.of(term, any -> 1), from, to));

        assertThat(candidates.stream().filter(hasTerm).toList())
            .isEqualTo(held.subList(from, to).stream().filter(hasTerm).toList());
      }
    }
  }

  @Property(tries = 100, seed = "2")
  void aBlockHoldsWholeBatchesOrAPieceOfOne(@ForAll long seed) {
    var random = new Random(seed);
    List<StoredEvent> events = randomEvents(random, 1 + random.nextInt(400));

    List<List<StoredEvent>> parts = Cutter.cut(events, 1L << random.nextInt(16));

    assertThat(parts.stream().flatMap(List::stream).toList()).isEqualTo(events);
    assertThat(parts)
        .allMatch(
            part ->
                part.get(part.size() - 1).endsBatch()
                    || part.stream().noneMatch(StoredEvent::endsBatch));
  }

  @Property(tries = 1_000, seed = "3")
  void aDamagedBlockDecodesOrIsRefusedAsDamaged(@ForAll long seed) {
    var random = new Random(seed);
    byte[] bytes = EventBlock.pack(randomEvents(random, 1 + random.nextInt(80))).get(0).bytes();

    bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();

    assertThat(catchThrowable(() -> EventBlock.decode(bytes).events()))
        .satisfiesAnyOf(
            thrown -> assertThat(thrown).isNull(),
            thrown -> assertThat(thrown).isInstanceOf(DamagedDataException.class));
  }

  @Test
  void eventsOfOneShapeTakeFewBytesAndAreFoundExactly() {
    var events = new ArrayList<StoredEvent>();
    for (int i = 0; i < 400; i++) {
      var meta =
          new Metadata(
              9_000 + i, "press-1", i, 5_000, "test", List.of("press", "press:" + i % 40), null);
      events.add(
          new StoredEvent(
              meta,
              Payloads.encode(new TreeMap<>(Map.of("type", "pressed", "force", 300 + i % 97))),
              i == 399));
    }

    EventBlock block = EventBlock.pack(events).get(0);

    assertThat(block.bytes().length).isLessThan(4 * events.size());
    assertThat(block.rows(Cover.of("press:7", any -> 1), 0, 100)).containsExactly(7, 47, 87);
    assertThat(block.spans()).containsExactly(new Span("press-1", 0, 400));
  }

  private static List<String> termsOf(StoredEvent event) {
    return Stream.concat(
            event.meta().tags().stream(), Stream.ofNullable(event.meta().idempotencyKey()))
        .toList();
  }

  /** A few kinds of event, each with its own fields, tags and spread of values. */
  private static List<StoredEvent> randomEvents(Random random, int count) {
    List<Long> kinds = random.longs(1L << random.nextInt(7)).boxed().toList();
    int streams = 1 + random.nextInt(4);
    int batchLength = 1 << random.nextInt(11);
    var offsets = new long[streams];
    var events = new ArrayList<StoredEvent>();
    long lamport = random.nextLong(1L << 53);
    for (int i = 0; i < count; i++) {
      var kind = new Random(oneOf(kinds, random));
      var tags = new LinkedHashSet<String>();
      for (int left = kind.nextInt(20) == 0 ? 40 : kind.nextInt(4); left > 0; left--)
        tags.add("t" + left + value(kind, random));
      int stream = random.nextInt(streams);
      offsets[stream] += random.nextInt(100) == 0 ? 7 : 1;
      lamport += random.nextInt(-5, 50);
      long timestamp = kind.nextBoolean() ? lamport : random.nextLong();
      String key = kind.nextInt(4) == 0 ? "k" + value(kind, random) : null;
      var meta =
          new Metadata(
              lamport,
              "s" + stream,
              offsets[stream],
              timestamp,
              "app" + kind.nextInt(2),
              List.copyOf(tags),
              key);
      events.add(
          new StoredEvent(
              meta, payload(kind, random), i == count - 1 || random.nextInt(batchLength) == 0));
    }
    return events;
  }

  private static byte[] payload(Random kind, Random random) {
    var fields = new LinkedHashMap<String, Object>();
    for (int left = kind.nextInt(30) == 0 ? 70 : kind.nextInt(7); left > 0; left--)
      fields.put("f" + left, value(kind, random));
    byte[] cbor = Payloads.encode(kind.nextInt(8) == 0 ? new ArrayList<>(fields.values()) : fields);
    // The log takes any bytes.
    return kind.nextInt(8) == 0 ? Arrays.copyOf(cbor, random.nextInt(cbor.length + 3)) : cbor;
  }

  private static Object value(Random kind, Random random) {
    int spread = 1 << kind.nextInt(12);
    return switch (kind.nextInt(7)) {
      case 0 -> random.nextInt(spread);
      case 1 -> random.nextLong();
      case 2 -> random.nextDouble() - 0.5;
      case 3 -> "ü\0".repeat(random.nextInt(spread % 31 + 1));
      case 4 -> List.of(random.nextBoolean(), Map.of("x", random.nextInt(spread)));
      case 5 -> new UUID(random.nextLong(), random.nextLong()).toString();
      default -> "name-" + random.nextInt(spread);
    };
  }

  private static <T> T oneOf(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
