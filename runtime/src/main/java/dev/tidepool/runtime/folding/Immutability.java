package dev.tidepool.runtime.folding;

import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.tidepool.Metadata;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells, from types alone, which parts of a state cannot be changed in place. */
final class Immutability {
  private static final Set<Class<?>> SCALARS =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class,
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class);

  private static final Set<Class<?>> STATELESS_PARENTS =
      Set.of(Object.class, Record.class, AbstractList.class);

  private static final Set<Class<?>> FROZEN_CONTAINERS =
      Stream.of(
              List.of(), List.of(0), Set.of(), Set.of(0), Map.of(), Map.of(0, 0), Optional.empty())
          .map(Object::getClass)
          .collect(Collectors.toUnmodifiableSet());

  private static final ClassValue<Boolean> IMMUTABLE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return isImmutable(type, new HashSet<>());
        }
      };

  private static final ClassValue<Boolean> SCALAR =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type.isPrimitive()
              || SCALARS.contains(type)
              || Enum.class.isAssignableFrom(type)
              || type.getPackageName().equals("java.time");
        }
      };

  private Immutability() {}

  static boolean isScalar(Class<?> type) {
    return SCALAR.get(type);
  }

  static boolean isImmutable(Class<?> type) {
    return IMMUTABLE.get(type);
  }

  /** Whether it came from {@code List.copyOf} or its like. Its elements are another matter. */
  static boolean isFrozen(Object container) {
    return FROZEN_CONTAINERS.contains(container.getClass());
  }

  static boolean hasImmutableElements(Type declared) {
    return declared instanceof ParameterizedType generic
        && ClassUtil.isJDKClass((Class<?>) generic.getRawType())
        && Arrays.stream(generic.getActualTypeArguments())
            .allMatch(element -> element instanceof Class<?> type && isImmutable(type));
  }

  private static boolean isImmutable(Type declared, Set<Class<?>> assumed) {
    if (declared instanceof ParameterizedType generic && generic.getRawType() == Optional.class) {
      return isImmutable(generic.getActualTypeArguments()[0], assumed);
    }
    if (!(declared instanceof Class<?> type)) return false;
    if (isScalar(type) || type == Metadata.class || !assumed.add(type)) return true;
    if (type.isInterface()) {
      return type.isSealed()
          && Arrays.stream(type.getPermittedSubclasses())
              .allMatch(variant -> isImmutable(variant, assumed));
    }
    return Modifier.isFinal(type.getModifiers())
        && !type.isArray()
        && !ClassUtil.isJDKClass(type)
        && STATELESS_PARENTS.contains(type.getSuperclass())
        && StateDigest.fieldsOf(type).stream()
            .allMatch(
                field ->
                    Modifier.isFinal(field.getModifiers())
                        && isImmutable(field.getGenericType(), assumed));
  }
}
