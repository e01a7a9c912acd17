package dev.tidepool;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Selects events, and says what type to read them as. Start from a {@link Tag}:
 *
 * <pre>{@code
 * WORKPIECE.withId("7")                          // the events of one workpiece
 * WORKPIECE.and(MACHINE.id("m1")).local()        // those that mention m1 and were written here
 * Where.anyOf(ROBOT.withId("r2"), ALARM)         // each read as the type of its own tag
 * Where.parse("'alarm' & TIME >= 2025-01-01Z", Alarm.class)
 * }</pre>
 */
public abstract sealed class Where<E> permits Tags, Mention, Where.Union {
  /** One part of a selection, and the type that its events are read as. */
  public record Branch<E>(Class<? extends E> type, Selection selection) {}

  Where() {}

  /** Every event, with its payload as maps, lists, strings, numbers and booleans. */
  public static Where<Object> allEvents() {
    return of(Object.class, Selection.ALL);
  }

  public static <E> Where<E> none() {
    return new Union<>(List.of());
  }

  public static <E> Where<E> of(Class<E> type, Selection selection) {
    return new Union<>(List.of(new Branch<>(type, canonical(selection))));
  }

  /**
   * Reads an AQL tag expression, such as {@link #toString} gives. The runtime, which has the
   * grammar, must be on the class path by then.
   *
   * @throws AqlException if it is not one, or if what it selects depends on when or by whom it is
   *     asked, as with {@code TIME > 1D ago} and {@code appId(me)}
   */
  public static <E> Where<E> parse(String tagExpression, Class<E> type) {
    return of(type, TagExpressions.parse(tagExpression));
  }

  public static Where<Object> parse(String tagExpression) {
    return parse(tagExpression, Object.class);
  }

  @SafeVarargs
  public static <E> Where<E> anyOf(Where<? extends E>... alternatives) {
    var all = new ArrayList<Where<? extends E>>();
    for (Where<? extends E> alternative : alternatives) all.add(alternative);
    return anyOf(all);
  }

  /** An event that several alternatives select is read once, as the first type that fits it. */
  public static <E> Where<E> anyOf(Collection<? extends Where<? extends E>> alternatives) {
    var byType = new LinkedHashMap<Class<? extends E>, List<Selection>>();
    for (Where<? extends E> alternative : alternatives) {
      for (Branch<? extends E> branch : alternative.branches()) {
        byType.computeIfAbsent(branch.type(), type -> new ArrayList<>()).add(branch.selection());
      }
    }
    var branches = new ArrayList<Branch<E>>();
    byType.forEach((type, parts) -> branches.add(new Branch<>(type, Selection.anyOf(parts))));
    return new Union<>(branches);
  }

  public abstract List<Branch<E>> branches();

  public final Selection selection() {
    List<Branch<E>> branches = branches();
    if (branches.size() == 1) return branches.get(0).selection();
    return Selection.anyOf(branches.stream().map(Branch::selection).toList());
  }

  public final Where<E> or(Where<? extends E> other) {
    return anyOf(this, other);
  }

  public final Where<E> and(Where<?> other) {
    return narrowed(other.selection());
  }

  public final Where<E> fromApp(String appId) {
    return narrowed(canonical(new Selection.FromApp(appId)));
  }

  /** Only what this node wrote. A twin on such a selection differs from node to node. */
  public final Where<E> local() {
    return narrowed(new Selection.Local());
  }

  /** Only events stamped at or after this time. */
  public final Where<E> since(Instant time) {
    return narrowed(new Selection.TimeBound(Selection.Side.AT_LEAST, time));
  }

  /** Only events stamped before this time. */
  public final Where<E> before(Instant time) {
    return narrowed(new Selection.TimeBound(Selection.Side.BELOW, time));
  }

  /** The same events, read as another type. */
  public final <T> Where<T> as(Class<T> type) {
    return of(type, selection());
  }

  private Where<E> narrowed(Selection condition) {
    var branches = new ArrayList<Branch<E>>();
    for (Branch<E> branch : branches()) {
      branches.add(
          new Branch<>(branch.type(), Selection.allOf(List.of(branch.selection(), condition))));
    }
    return new Union<>(branches);
  }

  /** The one form that its own text parses back to. */
  private static Selection canonical(Selection selection) {
    if (selection instanceof Selection.And and) {
      return Selection.allOf(and.parts().stream().map(Where::canonical).toList());
    }
    if (selection instanceof Selection.Or or) {
      return Selection.anyOf(or.parts().stream().map(Where::canonical).toList());
    }
    if (selection instanceof Selection.FromApp app && app.appId().equals("me")) {
      throw new AqlException.BadArgument(
          "appId(me) means whoever asks, and a Where selects the same for all. Name the app.");
    }
    return selection.equals(Selection.Or.NO_KEY) ? Selection.NONE : selection;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Where<?> where && branches().equals(where.branches());
  }

  @Override
  public final int hashCode() {
    return branches().hashCode();
  }

  /** The selection as a tag expression: {@code 'workpiece' & 'workpiece:7'}. */
  @Override
  public final String toString() {
    return selection().toString();
  }

  static final class Union<E> extends Where<E> {
    private final List<Branch<E>> branches;

    Union(List<Branch<E>> branches) {
      this.branches =
          branches.stream().filter(branch -> !branch.selection().equals(Selection.NONE)).toList();
    }

    @Override
    public List<Branch<E>> branches() {
      return branches;
    }
  }
}
