package dev.tidepool.runtime.folding;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hashes what a state holds, field by field. It does not trust {@code equals} or an encoding, since
 * it is there to catch the states that these get wrong.
 */
public final class StateDigest {
  private static final ClassValue<List<Slot>> SLOTS =
      new ClassValue<>() {
        @Override
        protected List<Slot> computeValue(Class<?> type) {
          return fieldsOf(type).stream()
              .map(
                  field ->
                      new Slot(field, Immutability.hasImmutableElements(field.getGenericType())))
              .toList();
        }
      };

  private static final List<String> PLAIN_CONTAINERS =
      Stream.of(
              "ArrayList", "Arrays$", "Collections$", "ImmutableCollections$", "Hash", "LinkedHash")
          .map(name -> "java.util." + name)
          .toList();

  private static final ClassValue<Boolean> IS_PLAIN =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return PLAIN_CONTAINERS.stream().anyMatch(type.getName()::startsWith);
        }
      };

  private record Slot(Field field, boolean hasImmutableElements) {}

  private record Part(@Nullable Object value, long path) {}

  private final boolean byValue;
  private final Set<Object> visited;
  // A stack of its own, since a state may be a chain a million links long.
  private final Deque<Part> parts = new ArrayDeque<>(0);
  private long digest;

  private StateDigest(boolean byValue, Set<Object> visited) {
    this.byValue = byValue;
    this.visited = visited;
  }

  /** Changes when this very object is changed in place. It costs nothing for immutable parts. */
  static long ofMutableParts(Object state) {
    return Immutability.isImmutable(state.getClass()) ? 0 : digest(state, false);
  }

  /** The same for two objects that hold the same. */
  public static long ofValue(Object state) {
    return digest(state, true);
  }

  /** Whether it is a number, text, a time or the like, which its {@code toString} says in full. */
  public static boolean isScalar(Class<?> type) {
    return Immutability.isScalar(type);
  }

  /** The instance fields that reflection may read, inherited ones included. */
  public static List<Field> fieldsOf(Class<?> type) {
    var fields = new ArrayList<Field>();
    for (Class<?> owner = type;
        owner != null && !ClassUtil.isJDKClass(owner);
        owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) fields.add(field);
      }
    }
    return fields;
  }

  public static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  static List<@Nullable Object> fieldValuesOf(Object owner) {
    var values = new ArrayList<@Nullable Object>();
    for (Slot slot : SLOTS.get(owner.getClass())) values.add(read(slot.field, owner));
    return values;
  }

  private static long digest(Object state, boolean byValue) {
    return new StateDigest(byValue, Collections.newSetFromMap(new IdentityHashMap<>(4)))
        .walk(state);
  }

  private long walk(@Nullable Object root) {
    add(root, 1);
    for (Part part = parts.poll(); part != null; part = parts.poll())
      open(requireNonNull(part.value), part.path);
    return digest;
  }

  private void add(@Nullable Object value, long path) {
    if (value == null) digest += mix(path, 0);
    else if (Immutability.isScalar(value.getClass()))
      digest += mix(mix(path, kindOf(value)), scalarHash(value));
    else if (!byValue && FrozenValues.isFrozen(value))
      digest += mix(path, System.identityHashCode(value));
    else parts.push(new Part(value, path));
  }

  private void open(Object value, long path) {
    boolean isContainer =
        value instanceof Collection || value instanceof Map || value instanceof Optional;
    // Equal values may share their records and containers differently, and still behave alike.
    boolean sharingMatters = !byValue || !(isContainer || value instanceof Record);
    if (sharingMatters && !visited.add(value)) return;
    digest += mix(path, isContainer && byValue ? containerKindOf(value) : kindOf(value));
    if (value instanceof Map<?, ?> map) openMap(map, path);
    else if (value instanceof Set<?> set && byValue)
      set.forEach(member -> digest += mix(path, apart(member)));
    else if (value instanceof Collection<?> items) openItems(items, path);
    else if (value instanceof Object[] items) openItems(Arrays.asList(items), path);
    else if (value instanceof Optional<?> optional) add(optional.orElse(null), mix(path, 1));
    else if (value instanceof AtomicReference<?> reference) add(reference.get(), mix(path, 1));
    else if (value.getClass().isArray())
      digest += mix(path, Arrays.deepHashCode(new Object[] {value}));
    else if (SLOTS.get(value.getClass()).isEmpty() && ClassUtil.isJDKClass(value.getClass()))
      digest += mix(path, value.toString().hashCode());
    else openFields(value, path);
  }

  private void openMap(Map<?, ?> map, long path) {
    long index = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (!byValue) add(entry.getKey(), mix(path, ++index));
      add(entry.getValue(), mix(path, byValue ? apart(entry.getKey()) : ++index));
    }
  }

  private void openItems(Collection<?> items, long path) {
    long index = 0;
    for (Object item : items) add(item, mix(path, ++index));
  }

  private void openFields(Object owner, long path) {
    long index = 0;
    for (Slot slot : SLOTS.get(owner.getClass())) {
      Object value = read(slot.field, owner);
      long slotPath = mix(path, ++index);
      if (byValue) add(value, slotPath);
      else if (value != null && slot.hasImmutableElements && Immutability.isFrozen(value))
        digest += mix(slotPath, System.identityHashCode(value));
      // Filling a transient cache changes nothing that matters.
      else if (!Modifier.isTransient(slot.field.getModifiers())) add(value, slotPath);
    }
  }

  /** The digest of a set's member or a map's key, whatever its place in the iteration. */
  private long apart(@Nullable Object value) {
    return new StateDigest(byValue, visited).walk(value);
  }

  private static long kindOf(Object value) {
    return value.getClass().getName().hashCode();
  }

  /**
   * Plain lists, sets and maps can stand in for each other. Any other container is its own kind.
   */
  private static long containerKindOf(Object container) {
    Comparator<?> comparator = null;
    if (container instanceof SortedMap<?, ?> map) comparator = map.comparator();
    if (container instanceof SortedSet<?> set) comparator = set.comparator();
    if (container instanceof PriorityQueue<?> queue) comparator = queue.comparator();
    boolean plain = IS_PLAIN.get(container.getClass());
    return mix(plain ? 1 : kindOf(container), comparator == null ? 0 : kindOf(comparator));
  }

  private static long scalarHash(Object scalar) {
    if (scalar instanceof Long number) return number;
    return scalar instanceof Enum<?> constant ? constant.name().hashCode() : scalar.hashCode();
  }

  private static long mix(long a, long b) {
    long mixed = (a * 0x9e3779b97f4a7c15L + b) * 0xd6e8feb86659fd93L;
    return mixed ^ (mixed >>> 32);
  }
}
