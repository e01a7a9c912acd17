package dev.tidepool.node.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.Event;
import dev.tidepool.Pond;
import dev.tidepool.TimeTravel;
import dev.tidepool.Twin;
import dev.tidepool.TwinStatus;
import dev.tidepool.Twins;
import dev.tidepool.node.cli.Text;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.aeron.HostPort;
import dev.tidepool.runtime.security.SwarmKey;
import dev.tidepool.twins.Result;
import dev.tidepool.twins.Workpiece;
import dev.tidepool.twins.WorkpieceEvent;
import dev.tidepool.twins.WorkpieceFish;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;

/**
 * One process of the demo: an ordinary app on a pond. It answers each line of its input with one
 * line, and ends with its input, so that it cannot outlive the demo.
 */
public final class DemoNode {
  private final Pond pond;
  private final Twins<Workpiece> workpieces;
  private final Map<String, Twin<Workpiece>> watched = new HashMap<>();
  private final BlockingQueue<TimeTravel<Workpiece>> travels = new LinkedBlockingQueue<>();

  private DemoNode(Pond pond) {
    this.pond = pond;
    workpieces = pond.register(new WorkpieceFish());
  }

  /** Takes the data folder and the key file. The first line of input lists the ports to dial. */
  public static void main(String[] args) throws IOException, InterruptedException {
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    String ports = in.readLine();
    if (ports == null) return;
    Tidepool.Builder builder =
        Tidepool.builder(Path.of(args[0]))
            .appId("dev.tidepool.demo")
            .swarmKey(SwarmKey.readFrom(Path.of(args[1])))
            .listen("127.0.0.1:0")
            .onlyNamedPeers()
            .onListening(address -> System.out.println(HostPort.toDial(address).port()));
    if (!ports.isEmpty()) builder.peer("127.0.0.1:" + ports);
    try (Pond pond = builder.open()) {
      var node = new DemoNode(pond);
      for (String line; (line = in.readLine()) != null; ) {
        System.out.println(node.answer(line.split(" ", -1)));
      }
    }
  }

  static String summary(String id, String state, long events) {
    return "%s is %s (%s)".formatted(id, state, Text.count(events, "event"));
  }

  private String answer(String[] words) throws InterruptedException {
    return switch (words[0]) {
      case "machined" -> publish(words[1], new WorkpieceEvent.Machined("mill-1", Result.GOOD));
      case "packaged" -> publish(words[1], new WorkpieceEvent.Packaged("robot-1"));
      case "show" -> {
        TwinStatus<Workpiece> status =
            watched.computeIfAbsent(words[1], this::watch).status().join();
        yield summary(words[1], describe(status.state()), status.events());
      }
      case "travel" -> describe(travels.take());
      default -> throw new IllegalArgumentException("Unknown request: " + words[0]);
    };
  }

  private Twin<Workpiece> watch(String id) {
    Twin<Workpiece> twin = workpieces.spawn(id);
    var unused = twin.onTimeTravel(travels::add);
    return twin;
  }

  private String publish(String id, WorkpieceEvent event) {
    return pond.publish(WorkpieceFish.WORKPIECE.withId(id), event).join().eventId();
  }

  private static String describe(TimeTravel<Workpiece> travel) {
    return String.join(
        "\t",
        "state before:  " + describe(travel.before()),
        "arrived late:  " + payloads(travel.late()),
        "now counts:    " + payloads(travel.revived()),
        "state after:   " + describe(travel.after()));
  }

  private static String payloads(List<Event<?>> events) {
    return events.stream()
        .map(event -> event.payload().toString())
        .collect(Collectors.joining(", "));
  }

  private static String describe(Workpiece state) {
    if (state instanceof Workpiece.Machined machined) return "machined by " + machined.machine();
    if (state instanceof Workpiece.Scrapped scrapped) return "scrapped by " + scrapped.machine();
    if (state instanceof Workpiece.Packaged packaged) {
      return "machined by " + packaged.machine() + " and packaged by " + packaged.packager();
    }
    return "fresh";
  }
}
