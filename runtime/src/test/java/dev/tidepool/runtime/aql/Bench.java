package dev.tidepool.runtime.aql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tidepool.NewEvent;
import dev.tidepool.OffsetMap;
import dev.tidepool.Tags;
import dev.tidepool.runtime.aql.value.JsonBytes;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.routing.Router;
import dev.tidepool.runtime.store.BlockStore;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** An engine on a log in memory, all on the test's thread, that counts the blocks it reads. */
final class Bench {
  static final JsonMapper JSON = new JsonMapper();
  static final String APP = "com.example.conformance";

  final AtomicInteger blocksRead = new AtomicInteger();
  final AtomicInteger wakeUps = new AtomicInteger();
  final EventLog log;
  final LogWriter writer;
  final Engine engine;
  volatile Runnable onBlockRead = () -> {};

  Bench() {
    this(EventLog.DEFAULT_TAIL_BYTES);
  }

  Bench(long tailBytes) {
    var disk = new MemoryBlockStore();
    var counting =
        (BlockStore)
            java.lang.reflect.Proxy.newProxyInstance(
                BlockStore.class.getClassLoader(),
                new Class<?>[] {BlockStore.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("get") && arguments[0] == BlockStore.Shelf.BLOCKS) {
                    blocksRead.incrementAndGet();
                    onBlockRead.run();
                  }
                  return method.invoke(disk, arguments);
                });
    log = EventLog.open(counting, new Random(1), tailBytes);
    writer = new LogWriter(log, Clock.SYSTEM, Runnable::run);
    var router = new Router(log.identity(), log.end());
    writer.onCommit(router::committed);
    engine = new Engine(log, router, Clock.SYSTEM);
  }

  static NewEvent event(String tag, Object payload) {
    return Tags.named(tag).event(payload);
  }

  void receive(StoredEvent... events) {
    writer.receive(List.of(events)).join();
  }

  Results query(String text) {
    return engine.query(Request.of(text, APP));
  }

  Results subscribe(String text) {
    return engine.subscribe(Request.of(text, APP), wakeUps::incrementAndGet);
  }

  Results subscribeMonotonic(String text, OffsetMap lowerBound) {
    return engine.subscribeMonotonic(
        Request.of(text, APP).after(lowerBound), wakeUps::incrementAndGet);
  }

  /** The items that are ready, as JSON text. */
  static List<String> lines(Results results) {
    var lines = new ArrayList<String>();
    for (Step step = results.next();
        step != Step.Gap.ENDED && step != Step.Gap.IDLE;
        step = results.next()) {
      if (!(step instanceof Item item)) continue;
      var json = new JsonBytes();
      try {
        item.writeTo(json);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      lines.add(new String(json.toArray(), UTF_8));
    }
    return lines;
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The items that are ready, in short: a payload, "anti 3", "3 caught up", "warning", "offsets".
   */
  static List<String> story(Results results) {
    return lines(results).stream().map(Bench::parse).map(Bench::inShort).toList();
  }

  private static String inShort(JsonNode item) {
    return switch (item.get("type").asText()) {
      case "event" -> item.get("payload") + (item.path("caughtUp").asBoolean() ? " caught up" : "");
      case "antiEvent" -> "anti " + item.get("payload");
      case "diagnostic" -> item.get("severity").asText();
      case "timeTravel" -> "timeTravel " + item.at("/newStart/lamport");
      default -> item.get("type").asText();
    };
  }
}
