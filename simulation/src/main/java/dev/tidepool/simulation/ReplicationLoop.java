package dev.tidepool.simulation;

import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.replication.Joining;
import dev.tidepool.runtime.replication.Replicator;
import dev.tidepool.runtime.replication.Transport;
import java.time.Duration;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Calls a node's replicator when it is due, and dials for it, as the network's thread does in a
 * real node.
 */
final class ReplicationLoop implements Transport.Listener {
  private final SimulatedHost host;
  private final Replicator replicator;
  private final BiConsumer<Set<String>, Set<String>> dialler;
  private Set<String> dialled = Set.of();
  private long alarmNanos = Replicator.NEVER;
  private long searchNanos = Replicator.NEVER;
  private boolean woken;

  /**
   * @param dialler is given the addresses to dial, before and after each change
   */
  ReplicationLoop(
      SimulatedHost host,
      Node node,
      Joining joining,
      BiConsumer<Set<String>, Set<String>> dialler) {
    this.host = host;
    this.dialler = dialler;
    this.replicator = new Replicator(node.membership(), joining, this::wake);
    node.joined(replicator);
    wake();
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

  void wake() {
    if (woken) return;
    woken = true;
    host.soon(
        () -> {
          woken = false;
          work();
        });
  }

  /** The node is off, and calls nobody. */
  void hangUp() {
    dial(Set.of());
  }

  private void work() {
    while (replicator.work()) {}
    dial(replicator.addressesToDial());
    long deadline = replicator.deadlineNanos();
    if (deadline < alarmNanos) {
      alarmNanos = deadline;
      host.after(
          nanosUntil(deadline),
          () -> {
            if (alarmNanos != deadline) return;
            alarmNanos = Replicator.NEVER;
            work();
          });
    }
    long search = replicator.searchAtNanos();
    if (search != searchNanos && search != Replicator.NEVER)
      host.schedule(Duration.ofNanos(nanosUntil(search)), this::work);
    searchNanos = search;
  }

  private long nanosUntil(long nanos) {
    return Math.max(1, nanos - host.clock().monotonicNanos());
  }

  private void dial(Set<String> addresses) {
    if (addresses.equals(dialled)) return;
    dialler.accept(dialled, addresses);
    dialled = addresses;
  }
}
