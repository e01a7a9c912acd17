package dev.tidepool.simulation;

/** A twin whose state on a node is not the plain fold of its events. */
public record Mismatch<S>(String node, String id, S expected, S actual) {}
