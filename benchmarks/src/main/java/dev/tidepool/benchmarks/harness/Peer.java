package dev.tidepool.benchmarks.harness;

import java.util.Optional;

/** A system to compare with. It has no round if it is not installed. */
public record Peer(String name, Optional<Round> round) {
  public Peer(String name, Round round) {
    this(name, Optional.of(round));
  }
}
