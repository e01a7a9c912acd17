package dev.tidepool.runtime.snapshots;

import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.tidepool.Fish;
import dev.tidepool.Where;
import dev.tidepool.runtime.folding.StateDigest;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Currency;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values in a fish's fields, such as a window's length, and the classes that they are of.
 *
 * @param opaque the fields whose value cannot be told from another, such as a lambda
 */
record FishSettings(String description, SortedSet<String> classNames, SortedSet<String> opaque) {
  /** Types whose {@code toString} says all about them. */
  private static final List<Class<?>> PLAIN =
      List.of(
          Number.class,
          CharSequence.class,
          AtomicBoolean.class,
          Path.class,
          URI.class,
          Locale.class,
          Currency.class,
          ZoneId.class);

  static FishSettings of(Fish<?, ?> fish) {
    var walk = new Walk(fish.getClass());
    return new FishSettings(walk.describe(fish, "the fish"), walk.classNames, walk.opaque);
  }

  private static final class Walk {
    final SortedSet<String> classNames = new TreeSet<>();
    final SortedSet<String> opaque = new TreeSet<>();
    private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Class<?> fishClass;

    Walk(Class<?> fishClass) {
      this.fishClass = fishClass;
    }

    String describe(@Nullable Object value, String field) {
      if (value == null) return "null";
      Class<?> type = value instanceof Class<?> named ? named : value.getClass();
      classNames.add(type.getName());
      if (value instanceof Class) return type.getName();
      if (StateDigest.isScalar(type) || PLAIN.stream().anyMatch(plain -> plain.isInstance(value)))
        return value.toString();
      if (value instanceof Pattern pattern) return pattern.pattern() + "/" + pattern.flags();
      if (!opaque.isEmpty() || !enclosing.add(value)) return "";
      String parts = describeParts(value, field);
      enclosing.remove(value);
      return parts;
    }

    private String describeParts(Object value, String field) {
      if (value instanceof Optional<?> optional) return describe(optional.orElse(null), field);
      if (value instanceof Where<?> where) return describe(where.branches(), field);
      if (value instanceof Map<?, ?> map) return describeItems(map.entrySet(), map, field);
      if (value instanceof Collection<?> items) return describeItems(items, items, field);
      if (value instanceof Map.Entry<?, ?> entry)
        return describe(entry.getKey(), field) + "=" + describe(entry.getValue(), field);
      if (value instanceof Object[] items) return describe(Arrays.asList(items), field);
      Class<?> type = value.getClass();
      if (type.isArray()) return Arrays.deepToString(new Object[] {value});
      if (!isTransparent(type)) {
        opaque.add(field);
        return "";
      }
      return type.getName()
          + StateDigest.fieldsOf(type).stream()
              .filter(Walk::bearsOnTheState)
              .map(
                  part ->
                      describe(
                          StateDigest.read(part, value), type.getName() + "." + part.getName()))
              .toList();
    }

    private String describeItems(Collection<?> items, Object container, String field) {
      Stream<String> described = Arrays.stream(items.toArray()).map(item -> describe(item, field));
      // Set.of and Map.of change their order from run to run.
      boolean shuffled =
          !(container instanceof List)
              && container.getClass().getName().startsWith("java.util.Immutable");
      return (shuffled ? described.sorted() : described).toList().toString();
    }

    /** Two lambdas look alike, and a library's object may hold anything. */
    private boolean isTransparent(Class<?> type) {
      return !ClassUtil.isJDKClass(type)
          && !type.isHidden()
          && (type.isRecord()
              || Objects.equals(
                  type.getProtectionDomain().getCodeSource(),
                  fishClass.getProtectionDomain().getCodeSource()));
    }

    /** A function that gives the selection does, but a snapshot names the selection itself. */
    private static boolean bearsOnTheState(Field field) {
      boolean givesSelection =
          field
              .getGenericType()
              .getTypeName()
              .startsWith(
                  Function.class.getName() + "<java.lang.String, " + Where.class.getName() + "<");
      return !givesSelection && !Modifier.isTransient(field.getModifiers());
    }
  }
}
