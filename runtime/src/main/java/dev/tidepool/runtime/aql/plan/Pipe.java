package dev.tidepool.runtime.aql.plan;

/** A source or a stage at work. */
public interface Pipe {
  Signal next();
}
