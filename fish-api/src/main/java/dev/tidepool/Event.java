package dev.tidepool;

/** A stored event with its decoded payload. */
public record Event<E>(E payload, Metadata meta) {}
