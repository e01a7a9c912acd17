package dev.tidepool.runtime.aql.plan;

/** An entry of an array or a {@code SELECT}. */
public record Element(Expression expression, boolean isSpread) {}
