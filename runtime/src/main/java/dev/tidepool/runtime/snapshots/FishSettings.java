package dev.tidepool.runtime.snapshots;

import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.tidepool.Fish;
import dev.tidepool.Where;
import dev.tidepool.runtime.folding.StateDigest;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The values in a fish's fields, such as a window's length, and the classes that they are of.
 *
 * @param classNames for a lambda, the class that holds its body
 */
record FishSettings(String description, SortedSet<String> classNames) {
  static FishSettings of(Fish<?, ?> fish) {
    var walk = new Walk(fish.getClass());
    return new FishSettings(walk.describe(fish), walk.classNames);
  }

  private static final class Walk {
    final SortedSet<String> classNames = new TreeSet<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Class<?> fishClass;

    Walk(Class<?> fishClass) {
      this.fishClass = fishClass;
    }

    String describe(@Nullable Object value) {
      if (value == null) return "null";
      Class<?> type = value instanceof Class<?> named ? named : value.getClass();
      String name = type.getName().split("\\$\\$Lambda", 2)[0];
      classNames.add(name);
      if (value instanceof Class) return name;
      if (StateDigest.isScalar(type)) return value.toString();
      if (!seen.add(value)) return name;
      if (value instanceof Optional<?> optional) return describe(optional.orElse(null));
      if (value instanceof Where<?> where) return describe(where.branches());
      // The order of a set or a map may differ from run to run.
      if (value instanceof Set<?> set)
        return set.stream().map(this::describe).sorted().toList().toString();
      if (value instanceof Map<?, ?> map) return describe(map.entrySet());
      if (value instanceof Map.Entry<?, ?> entry)
        return describe(entry.getKey()) + "=" + describe(entry.getValue());
      if (value instanceof Collection<?> items)
        return items.stream().map(this::describe).toList().toString();
      if (value instanceof Object[] items) return describe(Arrays.asList(items));
      if (type.isArray()) return Arrays.deepToString(new Object[] {value});
      if (!holdsSettings(type)) return name;
      return name
          + StateDigest.fieldsOf(type).stream()
              .map(field -> describe(StateDigest.read(field, value)))
              .toList();
    }

    /** A library's object, such as a logger, holds state that has nothing to do with the fish. */
    private boolean holdsSettings(Class<?> type) {
      return !ClassUtil.isJDKClass(type)
          && (type.isRecord()
              || type.isHidden()
              || Objects.equals(
                  type.getProtectionDomain().getCodeSource(),
                  fishClass.getProtectionDomain().getCodeSource()));
    }
  }
}
