package dev.tidepool.simulation;

import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.replication.Replicator;
import dev.tidepool.runtime.replication.Transport;
import java.util.function.Consumer;

/** Calls a node's replicator when it is due, as the network's thread does in a real node. */
final class ReplicationLoop implements Transport.Listener {
  private final SimulatedHost host;
  private final Replicator replicator;
  private long alarmNanos = Replicator.NEVER;
  private boolean woken;

  ReplicationLoop(SimulatedHost host, Node node, Consumer<String> problems) {
    this.host = host;
    this.replicator = new Replicator(node.log(), node.writer(), host.clock(), this::wake, problems);
  }

  @Override
  public void onUp(Transport.Link link) {
    replicator.onUp(link);
    work();
  }

  @Override
  public void onMessage(Transport.Link link, byte[] message) {
    replicator.onMessage(link, message);
    work();
  }

  @Override
  public void onDown(Transport.Link link) {
    replicator.onDown(link);
    work();
  }

  private void wake() {
    if (woken) return;
    woken = true;
    host.soon(
        () -> {
          woken = false;
          work();
        });
  }

  private void work() {
    while (replicator.work()) {}
    long deadline = replicator.deadlineNanos();
    if (deadline >= alarmNanos) return;
    alarmNanos = deadline;
    host.after(
        Math.max(1, deadline - host.clock().monotonicNanos()),
        () -> {
          if (alarmNanos != deadline) return;
          alarmNanos = Replicator.NEVER;
          work();
        });
  }
}
