package dev.tidepool.node.monitoring;

import dev.tidepool.OffsetMap;
import dev.tidepool.SwarmStatus;
import dev.tidepool.SwarmStatus.FishReport;
import dev.tidepool.SwarmStatus.Member;
import dev.tidepool.SwarmStatus.Reach;
import dev.tidepool.SwarmStatus.Role;
import dev.tidepool.node.cli.Text;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.replication.Traffic;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/**
 * One scrape. Each has a registry of its own, so that its figures are of one moment, no series
 * outlives its node, and a node that nobody scrapes pays nothing.
 */
final class Metrics {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  private Metrics() {}

  static String scrape(Node node, int openSubscriptions) {
    var metrics = new Metrics();
    try {
      SwarmStatus status = node.swarm().status();
      metrics.addProcess();
      metrics.addNode(node, openSubscriptions);
      metrics.addSwarm(status);
      status.members().stream()
          .filter(member -> member.role() != Role.RETIRED)
          .forEach(metrics::addMember);
      return metrics.registry.scrape();
    } finally {
      metrics.registry.close();
    }
  }

  private void addProcess() {
    new JvmMemoryMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }

  private void addNode(Node node, int openSubscriptions) {
    OffsetMap held = node.offsets();
    gauge("events", "Events that this node holds", held.eventCount());
    gauge("streams", "Streams that this node holds", held.highest().size());
    gauge("subscriptions", "Open queries, subscriptions, watches and sockets", openSubscriptions);
    gauge("links", "Nodes that this one is linked to", node.links().neighbours().size());
    Traffic traffic = node.links().traffic();
    counter("sent.events", "Events sent to peers", Tags.empty(), traffic.eventsSent());
    counter(
        "received.events", "Events received from peers", Tags.empty(), traffic.eventsReceived());
    counter("sent.bytes", "Bytes of messages sent to peers", Tags.empty(), traffic.bytesSent());
    counter(
        "received.bytes",
        "Bytes of messages received from peers",
        Tags.empty(),
        traffic.bytesReceived());
  }

  private void addSwarm(SwarmStatus status) {
    gauge("behind.events", "Events that linked peers hold and this node lacks", status.behind());
    gauge(
        "incidents",
        "Different things that went wrong in the last minute",
        status.problems().size());
    counter(
        "horizon.breaks", "Events that arrived below the horizon", Tags.empty(), status.breaks());
    gauge(
        "horizon.time.seconds",
        "The time up to which events are settled, since 1970",
        Math.max(0, status.horizon().timeMicros()) / 1e6);
  }

  private void addMember(Member member) {
    Tags node = Tags.of("node", Text.printable(member.name()), "id", member.nodeId().orElse(""));
    gauge(
        "node.reachable",
        "Whether events can reach the node, directly or not",
        node,
        member.reach() == Reach.UNREACHABLE ? 0 : 1);
    gauge("node.lag.events", "Events of this node that the other lacks", node, member.lag());
    gauge(
        "node.holds.back",
        "Whether the horizon waits for the node",
        node,
        member.holdsBack() ? 1 : 0);
    gauge(
        "node.problems", "Lasting problems that the node reports", node, member.problems().size());
    member
        .clockSkew()
        .ifPresent(
            skew ->
                gauge(
                    "node.clock.skew.seconds",
                    "How far its clock is ahead of the swarm's",
                    node,
                    skew.toMillis() / 1e3));
    // Every node reports its own, or the series would grow with the square of the swarm.
    if (member.reach() == Reach.SELF) member.fish().forEach(this::addFish);
  }

  private void addFish(FishReport fish) {
    Tags labels =
        Tags.of(
            "fish",
            Text.printable(fish.type().name()),
            "version",
            String.valueOf(fish.type().version()),
            "code",
            fish.code());
    counter(
        "fish.skipped.events",
        "Events that the fish's twins could not read",
        labels,
        fish.skipped());
  }

  private void gauge(String name, String help, Number value) {
    gauge(name, help, Tags.empty(), value);
  }

  private void gauge(String name, String help, Tags labels, Number value) {
    Gauge.builder("tidepool." + name, () -> value)
        .description(help)
        .tags(labels)
        .register(registry);
  }

  private void counter(String name, String help, Tags labels, long value) {
    Counter.builder("tidepool." + name)
        .description(help)
        .tags(labels)
        .register(registry)
        .increment((double) value);
  }
}
