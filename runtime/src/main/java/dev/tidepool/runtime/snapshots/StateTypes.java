package dev.tidepool.runtime.snapshots;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.tidepool.Fish;
import dev.tidepool.Where;
import dev.tidepool.runtime.codec.Payloads;
import java.util.Arrays;

/** Finds the {@code S} of a {@code Fish<S, E>}, so that users need not name it twice. */
final class StateTypes {
  private static final TypeFactory TYPES = Payloads.CBOR.getTypeFactory();

  private StateTypes() {}

  /** A fish that is generic in its event type takes that from its selection. */
  static JavaType of(Fish<?, ?> fish, Where<?> where) {
    Class<?> event = where.branches().size() == 1 ? where.branches().get(0).type() : Object.class;
    int parameters = fish.getClass().getTypeParameters().length;
    for (int guess = 0; guess < parameters; guess++) {
      var arguments = new Class<?>[parameters];
      Arrays.fill(arguments, Object.class);
      arguments[guess] = event;
      JavaType asFish =
          TYPES.constructParametricType(fish.getClass(), arguments).findSuperType(Fish.class);
      if (asFish.containedTypeOrUnknown(1).hasRawClass(event))
        return asFish.containedTypeOrUnknown(0);
    }
    return TYPES.constructType(fish.getClass()).findSuperType(Fish.class).containedTypeOrUnknown(0);
  }
}
