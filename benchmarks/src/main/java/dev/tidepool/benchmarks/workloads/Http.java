package dev.tidepool.benchmarks.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.Pond;
import dev.tidepool.benchmarks.client.ApiClient;
import dev.tidepool.benchmarks.client.HttpCalls;
import dev.tidepool.benchmarks.client.SocketCalls;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Peer;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.node.serve.RunningNode;
import dev.tidepool.runtime.codec.Payloads;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Stores events and reads them back, over HTTP and over the socket, beside the Java API. */
public final class Http implements Workload {
  private static final String JAVA = "Tidepool's Java API";
  private static final Target HALF = Target.times(0.5);

  private interface Transport {
    ApiClient connect(URI node, int events) throws Exception;
  }

  @Override
  public String name() {
    return "http";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    List<Machined> events = new Factory().events(bench.size(500_000, 100_000));
    List<byte[]> requests = Factory.inBatches(events).stream().map(Http::publishRequest).toList();
    var transports = new LinkedHashMap<String, Transport>();
    transports.put("HTTP", HttpCalls::new);
    transports.put("socket", SocketCalls::new);
    var results = new ArrayList<Result>();
    for (Map.Entry<String, Transport> transport : transports.entrySet()) {
      results.addAll(
          bench.race(
              "ingest, " + transport.getKey(),
              HALF,
              () -> ingest(bench, transport.getValue(), requests, events),
              new Peer(JAVA, () -> Ingest.tidepool(bench.newFolder(), events))));
      try (RunningNode node = start(bench)) {
        Batches.publish(node.node(), events);
        results.addAll(
            bench.race(
                "query, " + transport.getKey(),
                HALF,
                () -> query(transport.getValue(), node, events),
                new Peer(JAVA, () -> query(node.node(), events))));
      }
    }
    return results;
  }

  private static double ingest(
      Bench bench, Transport transport, List<byte[]> requests, List<Machined> events)
      throws Exception {
    try (RunningNode node = start(bench);
        ApiClient client = transport.connect(node.api().uri(), events.size())) {
      Iterator<byte[]> next = requests.iterator();
      double rate =
          Stopwatch.perSecond(
              events.size(),
              () -> Batches.write(events, batch -> client.call("publish", next.next())));
      // Requests on several connections may be stored in any order.
      Check.equal(
          "The sum of the stored events' hashes",
          node.node()
              .query(FactoryEvent.WORKPIECE)
              .mapToLong(event -> event.payload().hashCode())
              .sum(),
          events.stream().mapToLong(Machined::hashCode).sum());
      return rate;
    }
  }

  private static double query(Transport transport, RunningNode node, List<Machined> events)
      throws Exception {
    var answer = new AtomicReference<Supplier<Stream<JsonNode>>>(Stream::empty);
    byte[] request = "{\"query\":\"FROM 'workpiece'\"}".getBytes(UTF_8);
    double rate;
    try (ApiClient client = transport.connect(node.api().uri(), events.size())) {
      rate =
          Stopwatch.perSecond(
              events.size(),
              () -> answer.set(Check.await("the answer", client.call("query", request))));
    }
    List<FactoryEvent> read =
        requireNonNull(answer.get())
            .get()
            .filter(item -> item.has("payload"))
            .map(item -> Payloads.CBOR.convertValue(item.get("payload"), FactoryEvent.class))
            .toList();
    Check.equal("The answer", Tally.EMPTY.plusAll(read), Tally.of(events));
    return rate;
  }

  private static double query(Pond pond, List<Machined> events) throws Exception {
    Tally expected = Tally.of(events);
    return Stopwatch.perSecond(
        events.size(), () -> Check.equal("The answer", Tally.readFrom(pond), expected));
  }

  private static RunningNode start(Bench bench) throws IOException {
    return RunningNode.start("--data", bench.newFolder().toString(), "--http", "127.0.0.1:0");
  }

  private static byte[] publishRequest(List<Machined> batch) {
    List<Map<String, Object>> entries =
        batch.stream()
            .map(
                event ->
                    Map.<String, Object>of("tags", event.tagged().tags().names(), "payload", event))
            .toList();
    return Payloads.CBOR.valueToTree(Map.of("data", entries)).toString().getBytes(UTF_8);
  }
}
