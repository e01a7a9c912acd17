package dev.tidepool.runtime.horizon;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Horizon;
import dev.tidepool.SwarmStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The members that a node knows, the latest facts about them, and the horizon that they allow. */
final class Roster {
  /**
   * @param source who told of it, and need not be told
   */
  private record Change(Fact fact, @Nullable Object source) {}

  private record Topic(Class<?> kind, String subject, boolean byName) {
    static Topic of(Fact fact) {
      return new Topic(
          fact.getClass(),
          fact.subject(),
          fact instanceof Fact.Standing standing && standing.byName());
    }
  }

  final Authors authors = new Authors();

  private final Map<String, Member> members = new LinkedHashMap<>();
  private final Map<String, Fact.Standing> expected = new TreeMap<>();
  private final Map<Topic, Long> numbers = new HashMap<>();
  private final NavigableMap<Long, Change> changes = new TreeMap<>();
  private long lastChange;

  /** Returns whether the fact was news. */
  boolean learn(Fact fact, @Nullable Object source) {
    Topic topic = Topic.of(fact);
    Long number = numbers.get(topic);
    if (number != null) {
      if (!fact.replaces(requireNonNull(changes.get(number)).fact())) return false;
      changes.remove(number);
    }
    numbers.put(topic, ++lastChange);
    changes.put(lastChange, new Change(fact, source));
    if (fact instanceof Fact.Promise promise) member(fact.subject()).onPromise(promise);
    else if (fact instanceof Fact.Profile profile) member(fact.subject()).profile = profile;
    else if (fact instanceof Fact.Standing standing) {
      if (standing.byName()) expected.put(fact.subject(), standing);
      else member(fact.subject()).standing = standing;
    }
    return true;
  }

  long lastChange() {
    return lastChange;
  }

  /**
   * The facts that have changed after the numbered change, but for those from the listener itself.
   */
  List<Fact> changesAfter(long number, @Nullable Object listener) {
    var facts = new ArrayList<Fact>();
    for (Change change : changes.tailMap(number, false).values()) {
      if (listener == null || !listener.equals(change.source())) facts.add(change.fact());
    }
    return facts;
  }

  /** Adds the member if it is new. */
  Member member(String nodeId) {
    return members.computeIfAbsent(nodeId, Member::new);
  }

  Collection<Member> members() {
    return members.values();
  }

  /** Those who were named in advance and have not joined. */
  List<Fact.Standing> absentees() {
    if (expected.isEmpty()) return List.of();
    Set<String> joined = members.values().stream().map(Member::name).collect(Collectors.toSet());
    return expected.values().stream()
        .filter(standing -> !joined.contains(standing.subject()))
        .toList();
  }

  /** Whether there are other members, and the horizon waits for none of them. */
  boolean hasOnlyWriter(String nodeId) {
    return members.size() > 1
        && absentees().stream().allMatch(Fact.Standing::isRetired)
        && members.values().stream()
            .allMatch(member -> member.nodeId.equals(nodeId) || member.limit(authors) == null);
  }

  List<Contact> contacts() {
    var contacts = new ArrayList<Contact>();
    for (Member member : members.values()) {
      List<String> addresses =
          member.profile == null || member.isRetired()
              ? List.of()
              : member.profile.traits().addresses();
      contacts.add(new Contact(member.nodeId, addresses, member.links()));
    }
    return contacts;
  }

  /** Retiring a node again gives up on those of its events that are not here. */
  Fact.Standing decisionOn(SwarmStatus.Member member, boolean retired) {
    boolean byName = member.nodeId().isEmpty();
    String subject = member.nodeId().orElse(member.name());
    Fact.Standing before = byName ? expected.get(subject) : member(subject).standing;
    long turns = before == null ? 0 : before.turns();
    return new Fact.Standing(
        subject, byName, turns + ((turns % 2 == 1) == retired ? 2 : 1), authors.eventsOf(subject));
  }

  /** New standings for the retired nodes of which this log holds more events than was known. */
  List<Fact.Standing> recountRetired() {
    var raised = new ArrayList<Fact.Standing>();
    for (Member member : members.values()) {
      Fact.Standing standing = member.standing;
      if (standing == null || !standing.isRetired()) continue;
      long held = authors.eventsOf(member.nodeId);
      if (held > standing.events())
        raised.add(new Fact.Standing(member.nodeId, false, standing.turns(), held));
    }
    return raised;
  }

  /**
   * Where all on the roster have promised.
   *
   * @param ownFloor what this node is about to promise
   */
  Horizon horizon(String ownId, Horizon ownFloor) {
    Horizon least = absentees().stream().allMatch(Fact.Standing::isRetired) ? null : Horizon.NONE;
    for (Member member : members.values()) {
      member.count(authors);
      Horizon limit = member.limit(authors);
      if (limit == null) continue;
      if (member.nodeId.equals(ownId) && !member.isRetired()) limit = ownFloor;
      least = least == null ? limit : least.min(limit);
    }
    return least == null ? Horizon.NONE : least;
  }
}
