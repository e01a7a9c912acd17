package dev.tidepool.node.processes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.client.Results;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Publishes steps of a few cases, and remembers which were acknowledged. All steps have the same
 * time, so a case's route lists them in log order, and any other order gives another state.
 */
public final class Production {
  public static final int CASES = 8;
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private final AtomicInteger numbers = new AtomicInteger();
  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();

  /** Publishes one batch. */
  public void publish(NodeProcess node, int steps) {
    ObjectNode request = JsonText.object();
    for (int i = 0; i < steps; i++) {
      int number = numbers.getAndIncrement();
      ObjectNode event = request.withArray("data").addObject();
      event.putArray("tags").add("case").add("case:" + number % CASES);
      event
          .putObject("payload")
          .put("type", "performed")
          .put("activity", node.name + "-" + number)
          .put("device", node.name)
          .put("time", "2026-01-01T00:00:00Z");
    }
    try {
      node.client().post("/events/publish", request);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    acknowledged.addAll(stepsIn(request));
  }

  public int acknowledged() {
    return acknowledged.size();
  }

  /** Each node comes to hold every acknowledged step once, and twins that fold them in order. */
  public void awaitAgreement(NodeProcess... nodes) {
    await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .untilAsserted(
            () -> {
              List<String> order = held(nodes[0], "case");
              for (NodeProcess node : nodes) assertHolds(node, order);
            });
    for (int id = 0; id < CASES; id++) {
      List<String> route = held(nodes[0], "case:" + id);
      for (NodeProcess node : nodes) {
        assertThat(stepsIn(twin(node, id).get("state")))
            .as("case %d on %s", id, node)
            .isEqualTo(route);
      }
    }
  }

  /** Every twin of every node comes to say that it can no longer change. */
  public static void awaitSettled(NodeProcess... nodes) {
    for (NodeProcess node : nodes) {
      await()
          .atMost(PATIENCE)
          .pollDelay(Duration.ZERO)
          .pollInSameThread()
          .untilAsserted(
              () ->
                  assertThat(isSettled(node))
                      .as("%s has settled: %s", node, node.swarm())
                      .isTrue());
    }
  }

  public static boolean isSettled(NodeProcess node) {
    return IntStream.range(0, CASES).allMatch(id -> twin(node, id).get("settled").asBoolean());
  }

  public static JsonNode twin(NodeProcess node, int id) {
    return node.client().get("/twins/case/" + id);
  }

  public static List<String> stepsIn(JsonNode json) {
    return json.findValuesAsText("activity");
  }

  /** The steps with this tag in the node's log, in log order. */
  public static List<String> held(NodeProcess node, String tag) {
    var steps = new ArrayList<String>();
    ObjectNode query = JsonText.object().put("query", "FROM '" + tag + "'");
    try (Results results = node.client().run("query", query, warning -> {})) {
      for (Results.Item item = results.next(); item != null; item = results.next()) {
        steps.addAll(stepsIn(item.tree()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return steps;
  }

  private void assertHolds(NodeProcess node, List<String> order) {
    List<String> steps = held(node, "case");
    var distinct = new HashSet<>(steps);
    assertThat(acknowledged.stream().filter(step -> !distinct.contains(step)).limit(10))
        .as("some acknowledged steps that %s lacks", node)
        .isEmpty();
    assertThat(steps.size()).as("steps on %s, with repeats", node).isEqualTo(distinct.size());
    assertThat(steps.equals(order)).as("%s holds the same log as the others", node).isTrue();
  }
}
