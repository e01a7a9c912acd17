package dev.tidepool.runtime.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Event;
import dev.tidepool.OffsetMap;
import dev.tidepool.Where;
import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.fixtures.ShuffledHost;
import dev.tidepool.runtime.log.Draft;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.routing.Router;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EventFeedTest {
  @Test
  void aFeedThatReadsACommitBeforeItIsRoutedStillHearsOfTheNext() {
    var host = new ShuffledHost(new Random(1), new HashMap<>());
    EventLog log = EventLog.open(new MemoryBlockStore(), host.random());
    var writer = new LogWriter(log, host, Runnable::run);
    var router = new Router(log.identity(), 0);
    var delivered = new ArrayList<Event<Object>>();
    EventFeed<Object> feed =
        new Feeds(host, log, router).open(Where.allEvents(), OffsetMap.EMPTY, delivered::add);
    writer.onCommit((position, events) -> host.runSome(1));
    writer.onCommit(router::committed);
    feed.request(Long.MAX_VALUE);
    host.runAll();

    var draft = new Draft("app", List.of(), null, Payloads.encode(1));
    for (int size : new int[] {1, 1_500}) writer.publish(Collections.nCopies(size, draft)).join();
    host.runAll();
    writer.publish(List.of(draft)).join();
    host.runAll();
    assertThat(delivered).hasSize(1_502);
  }
}
