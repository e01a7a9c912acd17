package dev.tidepool.runtime.log;

/** The events of a stream from one offset to just before another. */
public record Span(String stream, long from, long to) {}
