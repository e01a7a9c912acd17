package dev.tidepool;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * The tags of one event: at most one owner, and any number of mentions and plain tags. As a
 * selection it matches the events that carry all of them.
 *
 * <p>Joining two owners, as in {@code A.withId("1").and(B.withId("2"))}, gives a plain {@link
 * Where}, which can be read but not published.
 */
public sealed class Tags<E> extends Where<E> permits Tag {
  private final Class<E> type;
  private final List<String> names;

  /** Shared with the tag that these grew from, since a million twins may each keep a selection. */
  private final List<Selection> inherited;

  Tags(Class<E> type, List<String> names, List<Selection> inherited) {
    this.inherited = inherited;
    this.type = type;
    this.names = names;
  }

  /** Tags known only as text, for payloads of any type. The list may be empty. */
  public static Tags<Object> named(Collection<String> names) {
    // For the usual few, looking through them is quicker than hashing.
    Collection<String> distinct =
        names.size() <= 8 ? new ArrayList<>(names.size()) : new LinkedHashSet<>();
    for (String name : names) {
      String tag = Names.tag(name);
      if (!distinct.contains(tag)) distinct.add(tag);
    }
    return new Tags<>(Object.class, List.copyOf(distinct), List.of());
  }

  public static Tags<Object> named(String... names) {
    return named(List.of(names));
  }

  public final Tags<E> and(Mention mention) {
    return with(mention.name());
  }

  public final Tags<E> and(Tag<?> tag) {
    return with(tag.name());
  }

  public final NewEvent event(E payload) {
    return new NewEvent(this, payload, null);
  }

  public final Class<E> type() {
    return type;
  }

  public final List<String> names() {
    return names;
  }

  @Override
  public final List<Branch<E>> branches() {
    var tagged = new ArrayList<Selection>(names.size());
    tagged.addAll(inherited);
    for (String name : names.subList(inherited.size(), names.size()))
      tagged.add(new Selection.Tagged(name));
    return List.of(
        new Branch<>(type, tagged.size() == 1 ? tagged.get(0) : new Selection.And(tagged)));
  }

  final Tags<E> with(String name) {
    if (names.contains(name)) return this;
    String[] more = names.toArray(new String[names.size() + 1]);
    more[names.size()] = name;
    return new Tags<>(type, List.of(more), inherited);
  }
}
