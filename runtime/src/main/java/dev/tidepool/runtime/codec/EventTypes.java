package dev.tidepool.runtime.codec;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.TreeNode;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Refuses events that could be written and never read back, before they are stored for good. */
final class EventTypes {
  private static final ClassValue<Set<Class<?>>> PROVEN =
      new ClassValue<>() {
        @Override
        protected Set<Class<?>> computeValue(Class<?> tagType) {
          return ConcurrentHashMap.newKeySet();
        }
      };

  private EventTypes() {}

  /** Looks at the type and at those of its fields, in turn. */
  static void check(Class<?> type) {
    check(Payloads.CBOR.constructType(type), new HashSet<>());
  }

  /** Reads back the first payload of each class, which finds what a look at types cannot. */
  static void checkReadable(Class<?> tagType, Object payload, byte[] encoded) {
    Set<Class<?>> proven = PROVEN.get(tagType);
    if (proven.contains(payload.getClass())) return;
    try {
      Object copy = Payloads.reader(tagType).readValue(encoded);
      if (!ClassUtil.isJDKClass(tagType)
          && copy.getClass() != payload.getClass()
          && copy.getClass().isInstance(payload)) {
        throw unreadable(
            payload.getClass(),
            "it would come back as a " + copy.getClass().getName() + ". Make that class sealed");
      }
    } catch (IOException e) {
      throw unreadable(
          payload.getClass(),
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString());
    }
    proven.add(payload.getClass());
  }

  private static void check(JavaType type, Set<JavaType> seen) {
    Class<?> raw = type.getRawClass();
    if (!seen.add(type) || raw.isPrimitive() || type.isEnumType() || isMappedByJackson(raw)) return;
    if (type.isMapLikeType()) checkKey(type.getKeyType().getRawClass());
    if (type.getContentType() != null) check(type.getContentType(), seen);
    else if (!ClassUtil.isJDKClass(raw)) checkOwn(type, seen);
  }

  private static void checkKey(Class<?> key) {
    try {
      Payloads.CBOR.convertValue(
          Map.of(),
          Payloads.CBOR.getTypeFactory().constructMapType(HashMap.class, key, Object.class));
    } catch (IllegalArgumentException e) {
      throw unreadable(
          key, "it is the key of a map, and keys are stored as text. Use a list of pairs");
    }
  }

  private static void checkOwn(JavaType type, Set<JavaType> seen) {
    Class<?> raw = type.getRawClass();
    if (WireNames.isAbstract(raw) && !raw.isSealed())
      throw unreadable(raw, "its kinds are unknown. Make it sealed");
    var byName = new HashMap<String, Class<?>>();
    for (Class<?> variant : WireNames.variants(raw)) {
      Class<?> other = byName.put(WireNames.nameOf(variant), variant);
      if (other != null)
        throw unreadable(
            variant,
            other.getName() + " has the same name. Rename one, or give it a @JsonTypeName");
      if (variant != raw) check(Payloads.CBOR.constructType(variant), seen);
    }
    BeanDescription description = Payloads.CBOR.getSerializationConfig().introspect(type);
    for (BeanPropertyDefinition field : description.findProperties()) {
      if (field.hasField()
          && Arrays.stream(field.getField().getAnnotated().getAnnotations())
              .anyMatch(EventTypes::setsTheMapping)) continue;
      check(field.getPrimaryType(), seen);
    }
  }

  private static boolean isMappedByJackson(Class<?> type) {
    return TreeNode.class.isAssignableFrom(type)
        || ClassUtil.findRawSuperTypes(type, null, true).stream()
            .flatMap(owner -> Arrays.stream(owner.getAnnotations()))
            .anyMatch(EventTypes::setsTheMapping);
  }

  private static boolean setsTheMapping(Annotation annotation) {
    Class<?> kind = annotation.annotationType();
    return kind.isAnnotationPresent(JacksonAnnotation.class)
        && Set.of("JsonTypeInfo", "JsonDeserialize").contains(kind.getSimpleName());
  }

  private static IllegalArgumentException unreadable(Class<?> type, String reason) {
    return new IllegalArgumentException(
        "An event with a %s could not be read back: %s.".formatted(type.getName(), reason));
  }
}
