package dev.tidepool.runtime.codec;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.tidepool.NewEvent;
import dev.tidepool.runtime.log.Draft;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** The one mapping between users' types and JSON-like values. */
public final class Payloads {
  public static final ObjectMapper CBOR =
      CBORMapper.builder()
          .annotationIntrospector(new WireNames())
          .addHandler(new WireNames.FormerNames())
          .addModules(new Jdk8Module(), new JavaTimeModule())
          .addModule(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))
          // A value is its fields. A helper such as isDone() is no part of it.
          .visibility(PropertyAccessor.FIELD, Visibility.ANY)
          .visibility(PropertyAccessor.GETTER, Visibility.NONE)
          .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
          .withConfigOverride(
              UUID.class,
              uuid -> uuid.setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.STRING)))
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
          .disable(
              SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
              SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .disable(
              DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
              DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          // Each of these would otherwise make up a value: 0 for nothing, 1 for 1.5, a constant for
          // 2.
          .enable(
              DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
              DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .build();

  private static final ClassValue<ObjectReader> READERS =
      new ClassValue<>() {
        @Override
        protected ObjectReader computeValue(Class<?> type) {
          EventTypes.check(type);
          return CBOR.readerFor(type);
        }
      };

  private Payloads() {}

  public static Draft draft(String appId, NewEvent event) {
    byte[] payload = encode(event.payload());
    EventTypes.checkReadable(event.tags().type(), event.payload(), payload);
    return new Draft(appId, event.tags().names(), event.idempotencyKey(), payload);
  }

  public static List<Draft> drafts(String appId, List<NewEvent> events) {
    var drafts = new ArrayList<Draft>(events.size());
    for (NewEvent event : events) drafts.add(draft(appId, event));
    return drafts;
  }

  public static byte[] encode(Object payload) {
    try {
      // It refuses a class that could not be read back.
      reader(payload.getClass());
      return PayloadWriter.encode(payload);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "Cannot encode a %s: %s"
              .formatted(
                  payload.getClass().getName(),
                  e instanceof JsonProcessingException json ? json.getOriginalMessage() : e),
          e);
    }
  }

  public static ObjectReader reader(Class<?> type) {
    return READERS.get(type);
  }
}
