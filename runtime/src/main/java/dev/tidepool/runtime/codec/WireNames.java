package dev.tidepool.runtime.codec;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.core.TreeNode;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeIdResolver;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.tidepool.Formerly;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The names that apply where no Jackson annotation gives one: the member {@code CycleDone} of a
 * sealed type is {@code "type":"cycleDone"}, and the constant {@code GOOD} is {@code "good"}.
 */
final class WireNames extends JacksonAnnotationIntrospector {
  private static final long serialVersionUID = 1;
  private static final String TYPE = "type";
  private static final JsonTypeInfo.Value BY_TYPE_FIELD =
      JsonTypeInfo.Value.construct(
          JsonTypeInfo.Id.NAME, JsonTypeInfo.As.PROPERTY, TYPE, null, false, true);

  /** Refuses an event type whose events could not be told apart when they are read. */
  static void check(Class<?> type) {
    if (ClassUtil.isJDKClass(type) || type.isArray() || type.isPrimitive()) return;
    if (isAbstract(type) && !type.isSealed() && !isMappedByJackson(type)) {
      throw new IllegalArgumentException(
          "Events of %s could not be read back, since its kinds are unknown. Make it sealed."
              .formatted(type.getName()));
    }
    var byName = new HashMap<String, Class<?>>();
    for (Class<?> variant : variants(type)) {
      Class<?> other = byName.put(nameOf(variant), variant);
      if (other != null && !isMappedByJackson(type)) {
        throw new IllegalArgumentException(
            "%s and %s would both be stored as \"%s\". Rename one, or give it a @JsonTypeName."
                .formatted(other.getName(), variant.getName(), nameOf(variant)));
      }
    }
  }

  @Override
  public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(
      MapperConfig<?> config, Annotated annotated) {
    JsonTypeInfo.Value declared = super.findPolymorphicTypeInfo(config, annotated);
    if (declared != null || !(annotated instanceof AnnotatedClass)) return declared;
    Class<?> type = annotated.getRawType();
    if (!isInSealedFamily(type)) return null;
    if (type.isRecord())
      Arrays.stream(type.getRecordComponents()).forEach(WireNames::checkNotNamedType);
    return BY_TYPE_FIELD;
  }

  @Override
  public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
    List<NamedType> declared = super.findSubtypes(annotated);
    if (declared != null || !(annotated instanceof AnnotatedClass)) return declared;
    Class<?> type = annotated.getRawType();
    return isSealed(type) ? variants(type).stream().map(NamedType::new).toList() : null;
  }

  @Override
  public @Nullable String findTypeName(AnnotatedClass annotated) {
    Class<?> type = annotated.getRawType();
    return isInSealedFamily(type) ? nameOf(type) : super.findTypeName(annotated);
  }

  @Override
  public String[] findEnumValues(
      MapperConfig<?> config, AnnotatedClass type, Enum<?>[] constants, String[] names) {
    String[] lower =
        Arrays.stream(constants)
            .map(constant -> constant.name().toLowerCase(Locale.ROOT))
            .toArray(String[]::new);
    boolean stayDistinct = Arrays.stream(lower).distinct().count() == lower.length;
    return super.findEnumValues(config, type, constants, stayDistinct ? lower : names);
  }

  private static String nameOf(Class<?> variant) {
    JsonTypeName declared = variant.getAnnotation(JsonTypeName.class);
    if (declared != null && !declared.value().isEmpty()) return declared.value();
    String name = variant.getSimpleName();
    return name.isEmpty() ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  private static List<Class<?>> variants(Class<?> type) {
    var found = new LinkedHashSet<Class<?>>();
    if (!isAbstract(type)) found.add(type);
    if (isSealed(type)) {
      for (Class<?> permitted : type.getPermittedSubclasses()) found.addAll(variants(permitted));
    }
    return List.copyOf(found);
  }

  private static boolean isAbstract(Class<?> type) {
    return Modifier.isAbstract(type.getModifiers()) && !type.isEnum();
  }

  private static boolean isSealed(Class<?> type) {
    return type.isSealed() && !type.isEnum() && !ClassUtil.isJDKClass(type);
  }

  private static boolean isInSealedFamily(Class<?> type) {
    return ClassUtil.findRawSuperTypes(type, null, true).stream().anyMatch(WireNames::isSealed);
  }

  private static boolean isMappedByJackson(Class<?> type) {
    return TreeNode.class.isAssignableFrom(type)
        || ClassUtil.findRawSuperTypes(type, null, true).stream()
            .flatMap(owner -> Arrays.stream(owner.getAnnotations()))
            .anyMatch(
                annotation ->
                    annotation.annotationType().isAnnotationPresent(JacksonAnnotation.class));
  }

  private static void checkNotNamedType(RecordComponent component) {
    if (component.getName().equals(TYPE)
        && !component.getAccessor().isAnnotationPresent(JsonProperty.class)) {
      throw new IllegalArgumentException(
          "%s has a component named \"type\", which is the field that names the record. Rename it."
              .formatted(component.getDeclaringRecord().getName()));
    }
  }

  /** Reads a type that is unknown today as the record that was {@link Formerly} called so. */
  static final class FormerNames extends DeserializationProblemHandler {
    @Override
    public @Nullable JavaType handleUnknownTypeId(
        DeserializationContext context,
        JavaType base,
        String name,
        TypeIdResolver resolver,
        String problem) {
      for (Class<?> variant : variants(base.getRawClass())) {
        Formerly formerly = variant.getAnnotation(Formerly.class);
        if (formerly != null && List.of(formerly.value()).contains(name)) {
          return context.constructSpecializedType(base, variant);
        }
      }
      return null;
    }
  }
}
