package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.horizon.Contact;
import dev.tidepool.runtime.horizon.LinkMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Decides whom a node dials, so that all stay connected over a bounded number of links.
 *
 * <p>A node always dials its {@link Partners}, so those links return as soon as the network does.
 * While members are out of reach, it also tries a few of them in turn, and the peers that it was
 * given. It drops such an extra link once links of a lower rank lead to the same node. All nodes
 * rank alike, so those that drop links at the same moment cannot cut the swarm apart.
 */
final class Overlay {
  private static final int MAX_SEARCHES = 3;
  private static final long SEARCH_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int MAX_DISCOVERED = 1024;

  private final Joining joining;
  private final RandomGenerator random;

  /** Who answered at each of the named addresses. */
  private final Map<String, String> answered = new HashMap<>();

  private final Set<String> ownAddresses = new HashSet<>();
  private final Map<String, String> discovered = new LinkedHashMap<>();
  private Partners partners = new Partners(List.of());
  private List<String> searched = List.of();
  private long searchAtNanos = Channel.NEVER;
  private Set<String> toDial;

  Overlay(Joining joining, RandomGenerator random) {
    this.joining = joining;
    this.random = random;
    toDial = new LinkedHashSet<>(joining.named());
  }

  Set<String> addressesToDial() {
    return toDial;
  }

  /** When to {@link #plan} again although nothing has changed. */
  long deadlineNanos() {
    return searchAtNanos;
  }

  void onDiscovered(String nodeId, String address) {
    discovered.remove(nodeId);
    discovered.put(nodeId, address);
    if (discovered.size() > MAX_DISCOVERED)
      discovered.remove(discovered.keySet().iterator().next());
    if (searched.isEmpty()) searchAtNanos = Channel.NEVER;
  }

  /** Another node may now have one that was this node's. */
  void onOwnAddressChanged() {
    ownAddresses.clear();
  }

  /** This node has answered its own call. */
  void onOwnAddress(String address) {
    ownAddresses.add(address);
  }

  /**
   * @param peers those that have said hello, in the order in which their links came up
   */
  void plan(String ownId, List<Peer> peers, LinkMap map, long nowNanos) {
    var wanted = new LinkedHashSet<String>();
    if (joining.onlyNamed()) wanted.addAll(joining.named());
    else choose(ownId, peers, map, nowNanos, wanted);
    wanted.removeAll(ownAddresses);
    if (!wanted.equals(toDial)) toDial = wanted;
  }

  private void choose(
      String ownId, List<Peer> peers, LinkMap map, long nowNanos, Set<String> wanted) {
    List<String> listeners =
        map.contacts().stream()
            .filter(contact -> !contact.addresses().isEmpty())
            .map(Contact::nodeId)
            .sorted()
            .toList();
    if (!listeners.equals(partners.listeners())) partners = new Partners(listeners);
    for (Peer peer : peers) {
      String address = peer.link.dialled();
      if (address == null) continue;
      if (joining.named().contains(address)) answered.put(address, peer.nodeId());
      if (!isDouble(peer, ownId, peers) && isNeeded(ownId, peer.nodeId(), map)) wanted.add(address);
    }
    for (String partner : partners.of(ownId)) {
      if (peers.stream().noneMatch(peer -> peer.nodeId().equals(partner)))
        wanted.addAll(addressesOf(partner, map));
    }
    Set<String> reachable = map.reachable();
    for (String address : joining.named()) {
      String nodeId = answered.get(address);
      if (nodeId == null || nodeId.equals(ownId) || !reachable.contains(nodeId))
        wanted.add(address);
    }
    search(
        Stream.concat(listeners.stream(), discovered.keySet().stream())
            .distinct()
            .filter(nodeId -> !reachable.contains(nodeId))
            .toList(),
        reachable.size(),
        nowNanos);
    for (String nodeId : searched) wanted.addAll(addressesOf(nodeId, map));
  }

  /** Of two links to one node, the one that the lower id dialled stays, or else the older. */
  private static boolean isDouble(Peer dialled, String ownId, List<Peer> peers) {
    boolean older = true;
    for (Peer other : peers) {
      if (other == dialled) older = false;
      else if (other.nodeId().equals(dialled.nodeId())
          && (other.link.dialled() != null ? older : other.nodeId().compareTo(ownId) < 0))
        return true;
    }
    return false;
  }

  private boolean isNeeded(String ownId, String nodeId, LinkMap map) {
    long rank = partners.rank(ownId, nodeId);
    return rank == Long.MIN_VALUE
        || nodeId.equals(ownId)
        || !map.reachable((one, other) -> partners.rank(one, other) < rank).contains(nodeId);
  }

  private void search(List<String> lost, int searchers, long nowNanos) {
    if (lost.isEmpty()) {
      searched = List.of();
      searchAtNanos = Channel.NEVER;
    } else if (searchAtNanos == Channel.NEVER || nowNanos >= searchAtNanos) {
      // The search is shared, so that a whole swarm does not call the one node that is switched
      // off.
      int count =
          (int)
              Math.min(
                  MAX_SEARCHES,
                  random.nextDouble() + (double) MAX_SEARCHES * lost.size() / searchers);
      searched =
          random
              .ints(0, lost.size())
              .distinct()
              .limit(Math.min(count, lost.size()))
              .mapToObj(lost::get)
              .toList();
      searchAtNanos = nowNanos + SEARCH_NANOS;
    } else {
      searched = searched.stream().filter(lost::contains).toList();
    }
  }

  private List<String> addressesOf(String nodeId, LinkMap map) {
    return Stream.concat(
            Stream.ofNullable(discovered.get(nodeId)), map.addressesOf(nodeId).stream())
        .toList();
  }
}
