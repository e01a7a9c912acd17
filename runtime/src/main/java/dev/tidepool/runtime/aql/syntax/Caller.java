package dev.tidepool.runtime.aql.syntax;

import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a text may refer to outside itself.
 *
 * @param appId what {@code appId(me)} means
 * @param nowMicros what {@code ago} counts back from; nothing where that is not allowed
 */
public record Caller(
    String appId, OptionalLong nowMicros, Map<String, ? extends @Nullable Object> parameters) {}
