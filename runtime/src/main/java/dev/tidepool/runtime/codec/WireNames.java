package dev.tidepool.runtime.codec;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.VirtualAnnotatedMember;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeIdResolver;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.VirtualBeanPropertyWriter;
import com.fasterxml.jackson.databind.util.ClassUtil;
import com.fasterxml.jackson.databind.util.SimpleBeanPropertyDefinition;
import dev.tidepool.Formerly;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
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
          JsonTypeInfo.Id.NAME, JsonTypeInfo.As.EXISTING_PROPERTY, TYPE, null, false, true);

  /** As a field of its own, the name is written even where the declared type is {@code Object}. */
  @Override
  public void findAndAddVirtualProperties(
      MapperConfig<?> config, AnnotatedClass annotated, List<BeanPropertyWriter> properties) {
    super.findAndAddVirtualProperties(config, annotated, properties);
    if (BY_TYPE_FIELD.equals(findPolymorphicTypeInfo(config, annotated)))
      properties.add(0, TypeField.of(config, annotated));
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

  static String nameOf(Class<?> variant) {
    JsonTypeName declared = variant.getAnnotation(JsonTypeName.class);
    if (declared != null && !declared.value().isEmpty()) return declared.value();
    String name = variant.getSimpleName();
    return name.isEmpty() ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  static List<Class<?>> variants(Class<?> type) {
    var found = new LinkedHashSet<Class<?>>();
    if (!isAbstract(type)) found.add(type);
    if (isSealed(type)) {
      for (Class<?> permitted : type.getPermittedSubclasses()) found.addAll(variants(permitted));
    }
    return List.copyOf(found);
  }

  static boolean isAbstract(Class<?> type) {
    return Modifier.isAbstract(type.getModifiers()) && !type.isEnum();
  }

  private static boolean isSealed(Class<?> type) {
    return type.isSealed() && !type.isEnum() && !ClassUtil.isJDKClass(type);
  }

  private static boolean isInSealedFamily(Class<?> type) {
    return ClassUtil.findRawSuperTypes(type, null, true).stream().anyMatch(WireNames::isSealed);
  }

  private static void checkNotNamedType(RecordComponent component) {
    if (component.getName().equals(TYPE)
        && !component.getAccessor().isAnnotationPresent(JsonProperty.class)) {
      throw new IllegalArgumentException(
          "%s has a component named \"type\", which is the field that names the record. Rename it."
              .formatted(component.getDeclaringRecord().getName()));
    }
  }

  private static final class TypeField extends VirtualBeanPropertyWriter {
    private static final long serialVersionUID = 1;

    private final String variant;

    private TypeField(BeanPropertyDefinition definition, AnnotatedClass owner, JavaType text) {
      super(definition, owner.getAnnotations(), text);
      variant = nameOf(owner.getRawType());
    }

    static TypeField of(MapperConfig<?> config, AnnotatedClass owner) {
      JavaType text = config.constructType(String.class);
      var member = new VirtualAnnotatedMember(owner, owner.getRawType(), TYPE, text);
      return new TypeField(
          SimpleBeanPropertyDefinition.construct(config, member, PropertyName.construct(TYPE)),
          owner,
          text);
    }

    @Override
    protected Object value(Object bean, JsonGenerator out, SerializerProvider provider) {
      return variant;
    }

    @Override
    public VirtualBeanPropertyWriter withConfig(
        MapperConfig<?> config,
        AnnotatedClass owner,
        BeanPropertyDefinition definition,
        JavaType type) {
      return this;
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
