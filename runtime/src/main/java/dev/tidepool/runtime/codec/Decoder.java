package dev.tidepool.runtime.codec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import dev.tidepool.Event;
import dev.tidepool.Metadata;
import dev.tidepool.Where;
import dev.tidepool.runtime.log.StoredEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads payloads as the types that a {@link Where} names. */
public interface Decoder<E> {
  E decode(StoredEvent event) throws Unreadable;

  /** The event with its payload, unless it does not decode. */
  default Optional<Event<E>> read(StoredEvent event) {
    try {
      return Optional.of(new Event<>(decode(event), event.meta()));
    } catch (Unreadable e) {
      return Optional.empty();
    }
  }

  static <E> Decoder<E> of(Where<E> where, Predicate<Metadata> isLocal) {
    List<Where.Branch<E>> branches = where.branches();
    for (Where.Branch<E> branch : branches) Payloads.reader(branch.type());
    if (branches.size() == 1) {
      Class<? extends E> type = branches.get(0).type();
      return event -> decodeAs(type, event);
    }
    return event -> {
      var reasons = new ArrayList<String>();
      for (Where.Branch<E> branch : branches) {
        try {
          if (branch.selection().matches(event.meta(), isLocal))
            return decodeAs(branch.type(), event);
        } catch (Unreadable e) {
          reasons.add(e.reason());
        }
      }
      throw new Unreadable(String.join(" ", reasons));
    };
  }

  private static <E> E decodeAs(Class<? extends E> type, StoredEvent event) throws Unreadable {
    String problem = "the payload is null";
    try {
      E payload = PayloadReader.decode(type, event.payload());
      if (payload != null) return payload;
    } catch (JsonMappingException e) {
      String field =
          e.getPath().stream()
              .map(
                  step ->
                      step.getFieldName() == null
                          ? String.valueOf(step.getIndex())
                          : step.getFieldName())
              .collect(Collectors.joining("."));
      problem = (field.isEmpty() ? "" : "field " + field + ": ") + e.getOriginalMessage();
    } catch (IOException | RuntimeException e) {
      problem =
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
    }
    throw new Unreadable("Not a %s: %s.".formatted(type.getSimpleName(), problem));
  }

  /** A payload is not of the type that it is read as. */
  final class Unreadable extends Exception {
    private static final long serialVersionUID = 1;
    private static final int MAX_REASON_LENGTH = 500;

    Unreadable(String reason) {
      super(
          reason.length() > MAX_REASON_LENGTH ? reason.substring(0, MAX_REASON_LENGTH) : reason,
          null,
          false,
          false);
    }

    public String reason() {
      return requireNonNull(getMessage());
    }
  }
}
