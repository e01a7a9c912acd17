package dev.tidepool.runtime.horizon;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * The swarm's links as one node has heard of them. A link counts once both of its ends report it.
 */
public final class LinkMap {
  private final String ownId;
  private final Map<String, Contact> contacts = new LinkedHashMap<>();

  /**
   * @param ownLinks as they are now, which may be news to everybody else
   */
  public LinkMap(String ownId, List<String> ownLinks, List<Contact> members) {
    this.ownId = ownId;
    for (Contact member : members) contacts.put(member.nodeId(), member);
    contacts.put(ownId, new Contact(ownId, addressesOf(ownId), ownLinks));
  }

  public Collection<Contact> contacts() {
    return contacts.values();
  }

  public List<String> addressesOf(String nodeId) {
    Contact contact = contacts.get(nodeId);
    return contact == null ? List.of() : contact.addresses();
  }

  /** This node, and those that a chain of links leads to. */
  public Set<String> reachable() {
    return reachable((one, other) -> true);
  }

  public Set<String> reachable(BiPredicate<String, String> usable) {
    var reached = new HashSet<>(List.of(ownId));
    var frontier = new ArrayDeque<>(reached);
    for (String node; (node = frontier.poll()) != null; ) {
      for (String next : linksOf(node)) {
        if (reached.contains(next) || !usable.test(node, next)) continue;
        if (!node.equals(ownId) && !linksOf(next).contains(node)) continue;
        reached.add(next);
        frontier.add(next);
      }
    }
    return reached;
  }

  private List<String> linksOf(String nodeId) {
    Contact contact = contacts.get(nodeId);
    return contact == null ? List.of() : contact.links();
  }
}
