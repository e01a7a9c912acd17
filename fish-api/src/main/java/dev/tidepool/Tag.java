package dev.tidepool;

import java.util.List;
import java.util.Optional;

/**
 * A kind of entity or topic, and the type of its events. Declare it once, as a constant.
 *
 * <pre>{@code
 * Tag<WorkpieceEvent> WORKPIECE = Tag.of("workpiece", WorkpieceEvent.class);
 * pond.publish(WORKPIECE.withId("4711").and(MACHINE.id("m1")), new Machined("m1", GOOD));
 * }</pre>
 */
public final class Tag<E> extends Tags<E> {
  private Tag(String name, Class<E> type) {
    super(type, List.of(name), List.of(new Selection.Tagged(name)));
  }

  public static <E> Tag<E> of(String name, Class<E> type) {
    return new Tag<>(Names.tag(name), type);
  }

  public String name() {
    return names().get(0);
  }

  /** The tags {@code name} and {@code name:id}: the event belongs to that entity. */
  public Tags<E> withId(String id) {
    return with(entityTag(id));
  }

  /** Only the tag {@code name:id}: the event mentions that entity. */
  public Mention id(String id) {
    return new Mention(entityTag(id));
  }

  /** The id of the entity of this kind that an event names first, if it names one. */
  public Optional<String> idIn(Metadata event) {
    String prefix = name() + ":";
    return event.tags().stream()
        .filter(tag -> tag.startsWith(prefix))
        .map(tag -> tag.substring(prefix.length()))
        .findFirst();
  }

  private String entityTag(String id) {
    if (id.isEmpty())
      throw new IllegalArgumentException("The id of a " + name() + " must not be empty.");
    return Names.tag(name() + ":" + id);
  }
}
