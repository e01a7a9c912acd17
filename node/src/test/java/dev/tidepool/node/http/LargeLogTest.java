package dev.tidepool.node.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.log.Draft;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Row Q2 at its full size. */
class LargeLogTest {
  private static final int EVENTS = 10_000_000;
  private static final String QUERY = "POST /api/v2/events/query";

  @Test
  void q2_neitherAStalledReaderNorEndlessQueriesHoldTheNodeUp(@TempDir Path data)
      throws IOException {
    try (var node = new TestNode(data)) {
      var batch =
          Collections.nCopies(10_000, new Draft("app", List.of("many"), null, Payloads.encode(1)));
      for (int i = 0; i < EVENTS; i += batch.size())
        node.running.node().writer().publish(batch).join();
      var callers = new ArrayList<Socket>();
      callers.add(node.dial("localhost", QUERY, request("FROM 'many'")));
      await().until(() -> callers.get(0).getInputStream().available() > 0);
      // Each would read the whole log once for each of its events, and give nothing.
      String endless =
          request("FROM 'many' LET all := FROM 'many' AGGREGATE SUM(_) END FILTER FALSE");
      for (int i = 0; i < 20; i++) callers.add(node.dial("localhost", QUERY, endless));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> node.running.api().openStreams() == callers.size());

      assertThat(
              node.post("/events/query", request("FROM 'many' AGGREGATE LAST(_)"))
                  .lines()
                  .get(0)
                  .get("offset")
                  .asInt())
          .isEqualTo(EVENTS - 1);

      for (Socket caller : callers) caller.close();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> node.running.api().openStreams() == 0 && !isAnyThreadInAql());
    }
  }

  private static String request(String query) {
    return "{\"query\":\"" + query + "\"}";
  }

  private static boolean isAnyThreadInAql() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getClassName().startsWith("dev.tidepool.runtime.aql."));
  }
}
